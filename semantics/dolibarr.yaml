# yaml-language-server: $schema=overlay.schema.json
# For the adapter in adapters/dolibarr, which declares currencies, units, balances and defaults itself.
app_prompt: >-
  Revenue is what was invoiced, without tax and net of credit notes, whose amounts are negative.
  Orders and proposals are not revenue.

key_metrics: [net_revenue, margin, receivables]

# Every table is optional, since its module may not be installed, or a role may lack it.
tables:
  customers:
    optional: true
    synonyms: [client, third party]
    computed:
      first_invoice_on:
        sql: >-
          MIN(invoices.date) FILTER (WHERE invoices.type <> 'credit note')
        label: First invoice
      last_invoice_on:
        sql: >-
          MAX(invoices.date) FILTER (WHERE invoices.type <> 'credit note')
        label: Last invoice
    filters:
      new:
        sql: first_invoice_on > CURRENT_DATE - 90
        date: first_invoice_on
        description: The first invoice was in the last 90 days
      lapsed:
        sql: last_invoice_on <= CURRENT_DATE - 180
        synonyms: [dormant, churned]
        description: Has been invoiced, but not in the last 180 days
  suppliers: {synonyms: [vendor], optional: true}
  sales_reps: {synonyms: [sales representative, salesperson], optional: true}
  products:
    optional: true
    synonyms: [item, article]
    columns:
      stock_alert_level: {optional: true}
    filters:
      low_stock:
        sql: stock_alert_level > 0 AND COALESCE(SUM(stock_levels.quantity), 0) < stock_alert_level
        label: Low on stock
        synonyms: [low in stock, running low]
        description: All warehouses together hold less than its stock alert level
  proposals: {synonyms: [quote, quotation, commercial proposal], optional: true}
  orders:
    optional: true
    synonyms: [sales order, customer order]
    filters:
      open:
        sql: status IN ('validated', 'in progress')
        description: Validated or in progress, and so not delivered yet
  purchase_orders:
    optional: true
    filters:
      open:
        sql: status IN ('validated', 'approved', 'ordered', 'partly received')
        description: Validated, and not received in full
  invoices:
    optional: true
    synonyms: [customer invoice, sales invoice]
    filters: &unpaid
      unpaid:
        sql: status = 'unpaid'
        synonyms: [open, outstanding]
        description: Validated, and not closed as paid or abandoned
  invoice_lines:
    optional: true
    columns:
      cost: {optional: true}
  stock_levels:
    optional: true
    columns:
      value: {optional: true}
  supplier_invoices:
    optional: true
    synonyms: [bill, vendor invoice, purchase invoice]
    filters: *unpaid
  payments: {synonyms: [customer payment], optional: true}
  supplier_payments: {synonyms: [vendor payment], optional: true}
  order_lines: {optional: true}
  supplier_invoice_lines: {optional: true}
  payment_allocations: {optional: true}

metrics:
  net_revenue:
    table: invoice_lines
    sql: SUM(net_amount)
    where: invoices.in_turnover
    date: invoices.date
    label: Net revenue
    synonyms: [revenue, sales, net sales, turnover]
    description: Invoices less credit notes, after discounts and without tax, in the company's currency
  units_sold:
    table: invoice_lines
    sql: SUM(quantity)
    where: invoices.in_turnover AND product_id IS NOT NULL
    date: invoices.date
    label: Units sold
    synonyms: [quantity sold]
  discount_given:
    table: invoice_lines
    sql: SUM(quantity * unit_price * discount_percent / 100)
    where: invoices.in_turnover
    date: invoices.date
    label: Discount given
    synonyms: [discount amount, discounts granted]
    description: The percentage discounts on invoice lines, less those on credit notes, without tax
  order_intake:
    table: order_lines
    sql: SUM(net_amount)
    date: orders.date
    label: Order intake
    synonyms: [bookings]
  purchases:
    table: supplier_invoice_lines
    sql: SUM(net_amount)
    where: supplier_invoices.in_turnover
    date: supplier_invoices.date
    label: Purchases
    synonyms: [spend]
  cash_received:
    table: payment_allocations
    sql: SUM(amount)
    date: payments.date
    label: Cash received
    synonyms: [collections, turnover collected, payments received]

  cost_of_goods:
    table: invoice_lines
    sql: SUM(cost)
    where: invoices.in_turnover
    date: invoices.date
    label: Cost of goods sold
    synonyms: [COGS, cost of sales]
  margin:
    table: invoice_lines
    sql: SUM(net_amount - cost)
    where: invoices.in_turnover
    date: invoices.date
    label: Margin
    synonyms: [gross margin, gross profit]
    description: Revenue less the cost price on each invoice line. Dolibarr stores 0 where none was entered.
  # Dolibarr's "margin rate" is on cost, and its "mark rate" is on the selling price.
  margin_on_sales:
    table: invoice_lines
    sql: SUM(net_amount - cost) / SUM(net_amount)
    where: &costed invoices.in_turnover AND cost IS NOT NULL
    date: invoices.date
    percent: true
    label: Margin on sales
    synonyms: [mark rate, margin percent, margin percentage]
  margin_on_cost:
    table: invoice_lines
    sql: SUM(net_amount - cost) / SUM(cost)
    where: *costed
    date: invoices.date
    percent: true
    label: Margin on cost
    synonyms: [margin rate, markup]

  receivables:
    table: invoices
    sql: SUM(amount_due)
    label: Receivables
    synonyms: [accounts receivable, outstanding bills]
    description: What customers owe today, with tax, less open credit notes
  payables:
    table: supplier_invoices
    sql: SUM(amount_due)
    label: Payables
    synonyms: [accounts payable]
    description: What is owed to suppliers today, with tax
  stock:
    table: stock_levels
    sql: SUM(quantity)
    label: Stock
    synonyms: [inventory, stock on hand]
    description: The quantity in the warehouses today
  stock_value:
    table: stock_levels
    sql: SUM(value)
    label: Stock value
    synonyms: [inventory value]
    description: Today's stock at its weighted average cost
