"""How the learner learns, rather than what: sessions, calibration, autonomy and motivation."""
