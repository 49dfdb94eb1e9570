"""What comes in from a channel: messages and presses of buttons, and what they may do."""
