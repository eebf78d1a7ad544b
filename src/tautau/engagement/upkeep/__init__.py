"""A policy that moves on: gaps, changes during a build, and rounds after delivery."""
