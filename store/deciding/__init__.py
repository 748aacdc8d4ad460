"""``screen`` and ``suggest``: from candidates and a goal to a shortlist, or to the next experiments."""
