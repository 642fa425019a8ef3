"""What each view of a maze means and how it is coloured, for the terminal and pictures alike."""
