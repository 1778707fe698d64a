"""A class on the projector: what the teacher sends, and the students' lines and answers."""
