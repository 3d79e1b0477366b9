"""What happened on the table, worked out from what the camera reported. Pure, and ignorant of what cards mean."""
