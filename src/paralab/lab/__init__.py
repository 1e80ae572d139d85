"""The course: the study `lab`, the labs' checks, their student copies, and marking."""
