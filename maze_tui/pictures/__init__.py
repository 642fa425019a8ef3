"""Pictures to take away: figures of any view, the learning as a GIF, and screenshots."""
