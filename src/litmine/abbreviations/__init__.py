"""Finding abbreviations' definitions, and expanding short forms from a dictionary."""
