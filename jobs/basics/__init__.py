"""What every other package needs: errors for bad input, names, hashes, caveats, and readers of users' files."""
