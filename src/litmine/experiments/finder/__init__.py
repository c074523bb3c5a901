"""Training and scoring litmine's own abbreviation finder."""
