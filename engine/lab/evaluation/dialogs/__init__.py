"""McGinty and Smyth's evaluation of find dialogs, and ours, through real sessions."""
