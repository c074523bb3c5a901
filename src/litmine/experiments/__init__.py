"""What reproduces the two papers and measures litmine's tools. The product never imports it."""
