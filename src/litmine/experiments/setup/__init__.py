"""What a run is to do and where its data comes from: settings, downloads and provenance."""
