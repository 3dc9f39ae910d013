# Words in a dashboard's subject that name nothing in the data.
empty_words: [the, my, our, overview, performance, kpi, kpis, key, metrics, executive, management, business, company, summary, main, general, team]

# What a department's dashboard is about, where the catalogue has these words. The first that it has leads.
departments:
  sales: [revenue, deals, opportunities]
  finance: &finance [invoiced, collected, receivables, overdue receivables, invoices, payments, expenses]
  financial: *finance
  accounting: *finance
  billing: *finance
  inventory: &stock [stock value, stock, products]
  warehouse: *stock
  purchasing: &buying [spend, purchase orders, suppliers]
  procurement: *buying
  operations: [orders, shipments, deliveries]
  support: &support [tickets, cases, issues]
  helpdesk: *support
  hr: &people [headcount, employees, salary]
  people: *people
  marketing: [leads, campaigns]

# Those that have a name in each language, in the wording.
named_departments: [sales, finance, inventory, purchasing, operations, support, marketing]
