# yaml-language-server: $schema=overlay.schema.json
# For the adapter in adapters/odoo, which declares currencies, units, balances and defaults itself.
app_prompt: >-
  Revenue is what was invoiced, without tax and net of credit notes. Orders are not revenue.
  An invoice is overdue if its due date has passed and an amount is still due.

key_metrics: [net_revenue, margin, receivables]

# Every table is optional, since its module may not be installed, or a role may lack it.
tables:
  contacts: {synonyms: [partner], optional: true}
  customers:
    optional: true
    synonyms: [client]
    computed:
      first_invoice_on:
        sql: >-
          MIN(invoices.invoice_date) FILTER (WHERE invoices.move_type <> 'out_refund')
        label: First invoice
      last_invoice_on:
        sql: >-
          MAX(invoices.invoice_date) FILTER (WHERE invoices.move_type <> 'out_refund')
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
  products:
    optional: true
    description: One row for each variant
    synonyms: [item, article, SKU, variant]
    columns:
      is_storable: {optional: true}
    filters:
      out_of_stock:
        sql: is_storable AND COALESCE(SUM(stock_levels.quantity), 0) <= 0
        description: Its stock is tracked, and none is in an internal location
  product_categories: {synonyms: [category, product group], optional: true}
  sales_orders:
    optional: true
    synonyms: [order, customer order]
    columns:
      user_id: &salesperson {synonyms: [sales rep, rep, salespeople]}
      delivery_status: {optional: true}
    filters:
      open:
        sql: delivery_status <> 'full'
        synonyms: [undelivered]
        description: Confirmed, with goods still to deliver
  purchase_orders:
    optional: true
    columns:
      receipt_status: {optional: true}
    filters:
      open: {sql: receipt_status <> 'full', description: "Confirmed, with goods still to receive"}
  quotations:
    optional: true
    description: The sales orders that are neither confirmed nor cancelled
    synonyms: [quote, open quotation, open quote]
    columns:
      user_id: *salesperson
  purchase_requests:
    optional: true
    description: The purchase orders that are neither confirmed nor cancelled
    synonyms: [RFQ, request for quotation]
  sales_order_lines:
    optional: true
    synonyms: [order line]
    columns:
      margin_base: {optional: true}
  invoice_lines:
    optional: true
    columns:
      cost: {optional: true}
  invoices:
    optional: true
    description: Customer invoices and credit notes
    synonyms: [customer invoice]
    columns:
      invoice_date: {label: Invoice date}
      invoice_user_id: *salesperson
      is_unpaid: &unpaid {synonyms: [outstanding, open]}
      is_overdue: &overdue {synonyms: [late, past due]}
  credit_notes:
    optional: true
    description: The credit notes among the invoices. Their amounts are negative.
    synonyms: [customer credit note, credit memo]
    columns:
      invoice_date: {label: Credit note date}
      invoice_user_id: *salesperson
  bills:
    optional: true
    description: Vendor bills and their refunds
    synonyms: [vendor bill, supplier invoice]
    columns:
      invoice_date: {label: Bill date}
      is_unpaid: *unpaid
      is_overdue: *overdue
  supplier_credit_notes:
    optional: true
    description: The refunds among the bills. Their amounts are negative.
    synonyms: [vendor credit note, vendor refund, supplier refund]
    columns:
      invoice_date: {label: Credit note date}
  receivable_items:
    optional: true
    description: Every invoice, credit note, payment and journal item that changes what a customer owes
  payable_items:
    optional: true
    description: Every bill, refund, payment and journal item that changes what a supplier is owed
  payments: {synonyms: [customer payment], optional: true}
  supplier_payments: {synonyms: [vendor payment], optional: true}
  stock_levels:
    optional: true
    description: Today's stock of one product in one location
    synonyms: [quant]
  transfers:
    optional: true
    description: Deliveries, receipts and internal transfers
    synonyms: [picking]
  stock_moves:
    optional: true
    description: One product moved between two locations. Quantities are positive in either direction.
    synonyms: [stock movement]
  stock_valuations:
    optional: true
    description: One change in the value of stock. What leaves is negative.
    columns:
      value_today: {optional: true}
  bill_lines: {optional: true}

metrics:
  net_revenue:
    table: invoice_lines
    sql: SUM(price_subtotal_base)
    date: invoices.invoice_date
    label: Net revenue
    synonyms: [revenue, sales, net sales, turnover]
    description: Invoices less credit notes, after discounts and without tax, in the company's currency
  units_sold:
    table: invoice_lines
    sql: SUM(product_quantity)
    where: product_id IS NOT NULL
    date: invoices.invoice_date
    label: Units sold
    synonyms: [quantity sold]
  cost_of_goods:
    table: invoice_lines
    sql: SUM(cost)
    date: invoices.invoice_date
    label: Cost of goods at today's cost
    synonyms: [cost of goods, COGS, cost of sales]
  margin:
    table: invoice_lines
    sql: SUM(price_subtotal_base - cost)
    date: invoices.invoice_date
    label: Margin at today's cost
    synonyms: [margin, gross margin, gross profit]
    description: Net revenue less each product's present cost, as in Invoice Analysis
  margin_rate:
    table: invoice_lines
    sql: margin / net_revenue
    percent: true
    label: Margin rate
    synonyms: [margin percent, margin percentage]
  discount_given:
    table: invoice_lines
    sql: SUM(quantity * price_unit * discount / 100)
    date: invoices.invoice_date
    label: Discount given
    synonyms: [discount amount, discounts granted]
    description: The percentage discounts on invoice lines, less those on credit notes, in each invoice's currency
  order_intake:
    table: sales_order_lines
    sql: SUM(price_subtotal_base)
    date: sales_orders.date_order
    label: Order intake
    synonyms: [bookings]
  average_order_value:
    table: sales_orders
    sql: AVG(amount_untaxed_base)
    date: date_order
    label: Average order value without tax
    synonyms: [average order value, AOV]
  quotation_value:
    table: quotations
    sql: SUM(amount_untaxed_base)
    date: date_order
    label: Quotation value without tax
    synonyms: [quotation value, value of quotations, quoted value]
  order_margin:
    table: sales_order_lines
    sql: SUM(margin_base)
    date: sales_orders.date_order
    label: Order margin
    description: The margin of confirmed orders, at the cost recorded on each line
  purchases:
    table: bill_lines
    sql: SUM(price_subtotal_base)
    date: bills.invoice_date
    label: Purchases
    synonyms: [spend]
  payments_received:
    table: payments
    sql: SUM(amount_base)
    date: date
    label: Net payments received
    synonyms: [payments received, collections]
    description: Customer payments less refunds to customers
  receivables:
    table: receivable_items
    sql: SUM(open_amount_base)
    label: Receivables
    synonyms: [accounts receivable]
    description: What customers owe today, less their advances and unused credit notes
  overdue_receivables:
    table: receivable_items
    sql: SUM(open_amount_base)
    where: COALESCE(date_maturity, date) < CURRENT_DATE
    label: Overdue receivables
  payables:
    table: payable_items
    sql: SUM(open_amount_base)
    label: Payables
    synonyms: [accounts payable]
    description: What is owed to suppliers today
  stock:
    table: stock_levels
    sql: SUM(quantity)
    label: Stock
    synonyms: [inventory, stock on hand]
    description: The quantity in internal locations today
  stock_value:
    table: stock_valuations
    sql: SUM(value_today)
    label: Stock value
    synonyms: [inventory value]
