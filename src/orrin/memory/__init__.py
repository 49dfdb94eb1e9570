"""What Orrin has read, been told and observed."""
