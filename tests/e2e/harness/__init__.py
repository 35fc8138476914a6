"""Drives the sandbox and judges what happens there. Shared by the tests, the bench and the demo."""
