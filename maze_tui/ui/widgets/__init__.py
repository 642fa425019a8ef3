"""What draws: panels of lines, the maze, charts and bars."""
