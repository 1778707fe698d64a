"""What each lesson computes, from a problem and the settings of its controls."""
