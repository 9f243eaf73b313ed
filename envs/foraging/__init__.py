"""Foraging under hunger, thirst and a predator."""
