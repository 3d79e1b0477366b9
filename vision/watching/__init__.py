"""Following cards from frame to frame, and reporting what hands did with them."""
