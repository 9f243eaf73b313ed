"""Front ends, behaviours, and the agents that join them to a selector."""
