"""What previous contractors left at the shop. Nothing under files/ may admit to a flaw."""
