# yaml-language-server: $schema=overlay.schema.json
# For the adapter in adapters/erpnext, which declares currencies, units, balances and defaults itself.
app_prompt: >-
  Revenue is what was invoiced, without tax and net of credit notes. Orders are not revenue.
  What is owed comes from the payment ledger, where `party` is the customer's or supplier's id.

key_metrics: [net_revenue, margin, receivables]

# Every table is optional, since its module may not be installed, or a role may lack it.
tables:
  tabCompany:
    optional: true
    columns:
      default_currency: {label: Currency}
  tabCustomer:
    optional: true
    synonyms: [client]
    computed:
      first_invoice_on:
        sql: >-
          MIN("tabSales Invoice".posting_date) FILTER (WHERE NOT "tabSales Invoice".is_return)
        label: First invoice
      last_invoice_on:
        sql: >-
          MAX("tabSales Invoice".posting_date) FILTER (WHERE NOT "tabSales Invoice".is_return)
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
  tabSupplier: {synonyms: [vendor], optional: true}
  tabItem:
    optional: true
    synonyms: [product, article, SKU]
    filters:
      low_stock:
        sql: safety_stock > 0 AND COALESCE(SUM("tabBin".actual_qty), 0) < safety_stock
        label: Low on stock
        synonyms: [low in stock, running low]
        description: All warehouses together hold less than its safety stock
  tabItem Group: {synonyms: [product group, product category], optional: true}
  tabTerritory: {synonyms: [region], optional: true}
  tabSales Person: {synonyms: [sales rep, salesperson], optional: true}
  tabQuotation: {synonyms: [quote, offer], optional: true}
  tabSales Order:
    optional: true
    synonyms: [order, customer order]
    filters: &open
      open:
        sql: status NOT IN ('Completed', 'Closed')
        description: Submitted, and neither completed nor closed
  tabPurchase Order:
    optional: true
    filters: *open
  tabSales Order Item: {synonyms: [order line, sales order line], optional: true}
  tabDelivery Note: {synonyms: [delivery, shipment], optional: true}
  tabSales Invoice:
    optional: true
    synonyms: [invoice, customer invoice]
    columns:
      is_return: {synonyms: [credit note]}
      is_opening: &opening {note: "'Yes' for a balance brought over from earlier books, and otherwise 'No'"}
      status: &status {note: "An invoice is unpaid if `outstanding_amount` is above zero, whatever its status"}
    # The status "Unpaid" leaves out what is overdue or paid in part, and people mean those too.
    filters: &owed
      unpaid:
        sql: outstanding_amount > 0
        synonyms: [open, outstanding]
        description: Something is left to pay
      overdue:
        sql: outstanding_amount > 0 AND (due_date < CURRENT_DATE OR status = 'Overdue')
        synonyms: [past due]
        description: Something is left to pay, and its due date or that of an instalment has passed
  tabSales Invoice Item:
    optional: true
    synonyms: [invoice line]
    columns:
      incoming_rate:
        note: Cost per stock unit. It is recorded only where the invoice itself updates stock.
        optional: true
      base_price_list_rate: {optional: true}
      base_rate: {optional: true}
  tabDelivery Note Item:
    optional: true
    columns:
      incoming_rate: {optional: true}
  tabSales Team:
    optional: true
    description: The sales persons of an invoice, each with a share of the amount that earns commission
  tabSales Taxes and Charges:
    optional: true
    description: The tax and charge rows of sales invoices
  tabPurchase Order Item: {synonyms: [purchase order line], optional: true}
  tabPurchase Receipt: {synonyms: [goods receipt], optional: true}
  tabPurchase Invoice:
    optional: true
    synonyms: [bill, supplier invoice, vendor bill]
    columns:
      is_return: {synonyms: [debit note]}
      is_opening: *opening
      status: *status
    filters: *owed
  tabPayment Entry: {synonyms: [payment], optional: true}
  tabPayment Entry Reference:
    optional: true
    description: The invoices and orders that a payment settles
  tabPayment Ledger Entry:
    optional: true
    description: Every invoice, credit note, payment and journal row that changes what a party owes or is owed
    columns:
      party:
        note: The `name` of a customer or a supplier, as `party_type` says
  tabBin:
    optional: true
    label: Stock level
    description: Today's stock of one item in one warehouse
    synonyms: [bin]
    columns:
      stock_value: {optional: true}
  tabStock Ledger Entry:
    optional: true
    synonyms: [stock movement]
    description: One movement of stock. Quantities that leave are negative.
  tabPurchase Invoice Item: {optional: true}

metrics:
  net_revenue:
    table: tabSales Invoice Item
    sql: SUM(base_net_amount)
    where: &not_opening >-
      "tabSales Invoice".is_opening = 'No'
    date: &invoice_date tabSales Invoice.posting_date
    label: Net revenue
    synonyms: [revenue, sales, net sales, turnover]
    description: Invoices less credit notes, after discounts and without tax, in the company's currency
  units_sold:
    table: tabSales Invoice Item
    sql: SUM(stock_qty)
    where: *not_opening
    date: *invoice_date
    label: Units sold
    synonyms: [quantity sold]
  line_discounts:
    table: tabSales Invoice Item
    sql: SUM(qty * (base_price_list_rate - base_rate))
    where: base_price_list_rate > base_rate
    date: *invoice_date
    label: Discount off price lists
  invoice_discounts:
    table: tabSales Invoice
    sql: SUM(base_discount_amount)
    label: Additional discount on invoices
  discount_given:
    table: tabSales Invoice
    sql: line_discounts + invoice_discounts
    label: Discount given
    synonyms: [discounts granted]
    description: What invoice lines take off the price list, and each invoice's additional discount
  order_intake:
    table: tabSales Order Item
    sql: SUM(base_net_amount)
    date: tabSales Order.transaction_date
    label: Order intake
    synonyms: [bookings]
  purchases:
    table: tabPurchase Invoice Item
    sql: SUM(base_net_amount)
    where: >-
      "tabPurchase Invoice".is_opening = 'No'
    date: tabPurchase Invoice.posting_date
    label: Purchases
    synonyms: [spend]

  # Goods are costed by whichever document moves them, an invoice or a delivery note, as in the general ledger.
  stock_item_revenue:
    table: tabSales Invoice Item
    sql: SUM(base_net_amount)
    where: >-
      "tabSales Invoice".is_opening = 'No' AND "tabItem".is_stock_item
    date: *invoice_date
    label: Revenue from stock items
  cost_on_invoices:
    table: tabSales Invoice Item
    sql: SUM(stock_qty * incoming_rate)
    where: >-
      "tabSales Invoice".update_stock AND "tabItem".is_stock_item
    date: *invoice_date
    label: Cost of goods issued by invoices
  cost_on_deliveries:
    table: tabDelivery Note Item
    sql: SUM(stock_qty * incoming_rate)
    where: >-
      "tabItem".is_stock_item
    date: tabDelivery Note.posting_date
    label: Cost of goods issued by delivery notes
  cost_of_goods:
    table: tabSales Invoice Item
    sql: COALESCE(cost_on_invoices, 0) + COALESCE(cost_on_deliveries, 0)
    label: Cost of goods sold
    synonyms: [COGS, cost of sales]
  margin:
    table: tabSales Invoice Item
    sql: COALESCE(stock_item_revenue, 0) - cost_of_goods
    label: Margin on stock items
    synonyms: [margin, gross margin, gross profit]
    description: Revenue from stock items less their cost when delivered. Services and bundles are left out.
  margin_rate:
    table: tabSales Invoice Item
    sql: margin / stock_item_revenue
    percent: true
    label: Margin rate on stock items
    synonyms: [margin rate, margin percent, margin percentage]

  receivables:
    table: tabPayment Ledger Entry
    sql: SUM(amount)
    where: account_type = 'Receivable' AND posting_date <= CURRENT_DATE
    label: Receivables
    synonyms: [accounts receivable]
    description: What customers owe today, less their advances and unused credit notes
  payables:
    table: tabPayment Ledger Entry
    sql: SUM(amount)
    where: account_type = 'Payable' AND posting_date <= CURRENT_DATE
    label: Payables
    synonyms: [accounts payable]
    description: What is owed to suppliers and employees today
  unpaid_invoices:
    table: tabSales Invoice
    sql: COUNT(*)
    where: unpaid
    label: Number of unpaid invoices
    synonyms: [unpaid sales invoices, open invoices, outstanding invoices]
  unpaid_amount:
    table: tabSales Invoice
    sql: SUM(outstanding_amount)
    where: outstanding_amount > 0
    label: Amount left to pay on invoices
    synonyms: [total of unpaid invoices, value of unpaid invoices, amount of unpaid invoices]
  overdue_amount:
    table: tabSales Invoice
    sql: SUM(outstanding_amount)
    where: overdue
    label: Amount left to pay on overdue invoices
    synonyms: [amount overdue, total of overdue invoices]
  unpaid_bills:
    table: tabPurchase Invoice
    sql: COUNT(*)
    where: unpaid
    label: Number of unpaid bills
    synonyms: [unpaid purchase invoices, unpaid supplier invoices, open bills, outstanding bills]
  payments_received:
    table: tabPayment Entry
    sql: SUM(base_received_amount)
    where: payment_type = 'Receive' AND party_type = 'Customer'
    label: Payment entries received from customers
    synonyms: [payments received]
    description: Without refunds, journal entries and what was paid at the point of sale
  stock:
    table: tabBin
    sql: SUM(actual_qty)
    label: Stock
    synonyms: [inventory, stock on hand]
    description: The quantity in the warehouses today
  stock_value:
    table: tabBin
    sql: SUM(stock_value)
    label: Stock value
    synonyms: [inventory value]
