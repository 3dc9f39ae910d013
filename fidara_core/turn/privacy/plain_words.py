"""English words that name no value. A follow-up that is rewritten with only these and the catalogue's may be shared."""

PLAIN_WORDS = """
a about above across after against all amount an and any are as ascending at average be been before below best
between bottom break breakdown broken but by compare compared comparison count daily day descending did display
do does down during each end every exceeding excluding fewer filtered for from give greater group grouped had
has have higher highest how in including instead into is it its just largest least less list lower lowest many
me month monthly more most much no not number of on only or order ordered our over per please quarter quarterly
ranked show since smallest sorted split start sum than that the their them there these they those to top total
under until up us value versus was we week weekly were what when where which who whose with without worst year
yearly
"""
