"""What is usual for a series of numbers, learned one value at a time in bounded memory."""
