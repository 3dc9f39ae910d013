over_budget: Your organisation has used today's budget for the language model. It renews at {time}. Until then, only simple questions and saved reports are answered.
