"""ValidatingAdmissionPolicy: compiling policies, matching them to requests, and running them."""
