"""Reaction-time tasks: their designs, the course of a trial, and the robot that sits them."""
