"""Timing trees, and finding where their time goes. Both watch the real engines at work."""
