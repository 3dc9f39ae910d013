# The English that requests and headers are read by, where there is no model.
jobs:
  import: [import, upload, load]
  fill: [fill, populate, complete]
  compare: [compare, against, versus, vs]
  total: [total, totals, sum]
  refresh: [refresh]
# Words of a request that add nothing to its job.
filler:
  words: [a, add, again, all, an, app, bottom, can, cells, column, columns, could, data, empty, file, for, from, in, into, it, me,
          my, now, out, please, row, rows, s, sheet, spreadsheet, table, that, the, them, these, this, to, up, with, you]
splits:
  month: [by month, per month, for each month, month by month, monthly]
  quarter: [by quarter, per quarter, for each quarter, quarter by quarter, quarterly]
  year: [by year, per year, for each year, year by year, yearly]
headers:
  # Of a column that gives each row's period.
  period: [period, date, day, week, month, quarter, year]
  # Of a column that holds the name of whatever the sheet lists.
  name: [name, company, company name, business, business name, organisation, organization, full name, title]
  # Of a column by which a record is looked up in place of its name.
  code: [sku, code, number, email]
# Other words for the same thing.
same:
  phone: [tel, telephone]
  email: [mail]
  quantity: [qty]
  number: ["no", nr, num]
  amount: [amt]
  description: [desc]
  zip: [postcode]
  city: [town]
  customer: [client]
  supplier: [vendor]
