"""What every layer shares: time, errors, events, rulings, who was first, and where the cards are."""
