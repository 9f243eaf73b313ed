"""Front ends of the reaction-time tasks: a percept in, a salience for each response out."""

from bgswitch.agent.front_ends.front_end import FrontEnd, Pathways
from bgswitch.agent.front_ends.registry import front_end_names, make_front_end

__all__ = ["FrontEnd", "Pathways", "front_end_names", "make_front_end"]
