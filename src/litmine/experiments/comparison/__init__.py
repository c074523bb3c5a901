"""Any encoders, poolings and static vectors, scored on the same pairs."""
