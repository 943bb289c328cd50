NAME = "tutor-actors"
VERSION = "0.4.0"
