"""What is made of a finished recall: the reply, the prompt, the log and the explanation."""
