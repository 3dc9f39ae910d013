# yaml-language-server: $schema=overlay.schema.json
# The words and figures of Arcwell, the demo company. Who may see what is the sandbox's business.

app_prompt: >-
  Revenue is the value of orders, by order date. Net revenue is what was invoiced less credit notes, by posting date.
  A customer is lost if it ordered in an earlier period and not since.
  What was owed on a past day is the invoices posted by then, less the payments and credit notes dated by then.

key_metrics: [revenue, margin, receivables]

tables:
  regions: {label: Region, synonyms: [territory, sales region]}
  employees: {label: Employee, synonyms: [staff], columns: {title: {synonyms: [job title, role]}, hired_on: {synonyms: [hire date]}}}
  customers:
    label: Customer
    synonyms: [client, account]
    owner: sales_rep_id
    columns:
      sales_rep_id: {label: Sales rep, synonyms: [rep, salesperson, salespeople, sales representative, account manager]}
      segment: {synonyms: [customer type]}
      phone: {synonyms: [phone number, telephone]}
      email: {synonyms: [email address]}
      created_on: {label: Customer since}
      payment_terms_days: {label: Payment terms in days, synonyms: [payment terms]}
    computed:
      last_order_on: {sql: MAX(CAST(orders.ordered_at AS date)), label: Last order date}
    filters:
      new:
        # Not the first order: the books begin years after the oldest customers did.
        sql: created_on > CURRENT_DATE - 90
        date: created_on
        description: Became a customer in the last 90 days
      lapsed:
        sql: last_order_on <= CURRENT_DATE - 180
        synonyms: [dormant, inactive, churned, gone quiet, stopped ordering, stopped buying]
        description: Has ordered, but not in the last 180 days
      overdue:
        sql: COUNT(invoices.id) FILTER (WHERE invoices.overdue) > 0
        synonyms: [past due, behind on payments]
        description: Has an overdue invoice
      active:
        sql: last_order_on > CURRENT_DATE - 180
        description: Has ordered in the last 180 days
  orders:
    label: Order
    synonyms: [sales order, deal]
    columns:
      number: {label: Order number}
      ordered_at: {label: Order date}
      shipped_on: {label: Shipping date}
      cancelled_on: {label: Cancellation date}
      channel: {synonyms: [sales channel]}
      total: {label: Order total, synonyms: [order value, value]}
      total_usd: {label: Order total in USD}
    filters:
      open:
        sql: status IN ('pending', 'confirmed')
        synonyms: [unshipped, unfulfilled, outstanding, waiting to ship, awaiting shipment, waiting to be shipped]
        description: Pending or confirmed, and so not shipped yet
  order_lines:
    label: Order line
    synonyms: [line item]
    columns:
      amount: {label: Line amount}
      amount_usd: {label: Line amount in USD}
      cost_usd: {label: Line cost}
      discount_percent: {label: Discount, synonyms: [discount percent], unit: "%"}
    computed:
      discount_usd:
        sql: >-
          ROUND((quantity * unit_price - amount)
          * CASE WHEN orders.currency = 'USD' THEN 1 ELSE orders.total_usd / orders.total END, 2)
        unit: USD
        additive: true
        hidden: true
  invoices:
    label: Invoice
    columns:
      number: {label: Invoice number}
      issued_on: {label: Invoice date}
      posted_on: {label: Posting date}
      due_on: {label: Due date}
      amount: {label: Invoice amount}
      amount_usd: {label: Invoice amount in USD}
      balance_due_usd: {label: Balance due in USD}
    computed:
      days_overdue:
        sql: CASE WHEN balance_due > 0 AND due_on < CURRENT_DATE THEN CURRENT_DATE - due_on END
        synonyms: [days past due, days late]
        additive: false
    filters:
      unpaid:
        sql: status IN ('open', 'part_paid')
        synonyms: [open, outstanding]
        description: Something is left to pay, so part-paid ones count
      overdue:
        sql: balance_due > 0 AND due_on < CURRENT_DATE
        synonyms: [past due, late]
        description: The due date has passed, and something is left to pay
  credit_notes:
    label: Credit note
    synonyms: [credit memo]
    columns:
      number: {label: Credit note number}
      posted_on: {label: Credit date, synonyms: [issued on]}
      amount: {label: Credit amount}
      amount_usd: {label: Credit amount in USD}
  payments:
    label: Payment
    columns:
      paid_on: {label: Payment date}
      method: {label: Payment method}
      amount: {label: Payment amount}
      amount_usd: {label: Payment amount in USD}
  budgets:
    label: Budget line
    optional: true  # Reps have no budgets, supplier prices or stock moves.
    columns:
      month: {label: Budget month}
      amount_usd: {label: Budget amount}
  products:
    label: Product
    synonyms: [item]
    columns:
      sku: {label: SKU}
      list_price: {synonyms: [price]}
    filters:
      low_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.below_reorder_point) > 0
        label: Low on stock
        synonyms: [low in stock, running low, running low on stock, need reordering, need to be reordered, need restocking, below reorder point]
        description: Below its reorder point in at least one warehouse
      out_of_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.on_hand > 0) = 0
        synonyms: [sold out]
        description: No warehouse has any on hand
  categories: {label: Category, synonyms: [product category, product group]}
  suppliers:
    label: Supplier
    synonyms: [vendor]
    columns:
      lead_time_days: {label: Lead time in days, synonyms: [lead time]}
  supplier_prices: {label: Supplier price, optional: true}
  exchange_rates:
    label: Exchange rate
    columns:
      usd_rate: {label: Rate in USD}
  warehouses: {label: Warehouse}
  stock_levels:
    label: Stock level
    filters:
      below_reorder_point:
        sql: on_hand < reorder_point
        synonyms: [low]
        description: Fewer are on hand than the reorder point
  stock_moves: {label: Stock move, synonyms: [stock movement], optional: true}
  stock_snapshots:
    label: Stock snapshot
    columns:
      quantity: {label: Closing stock}
      value_usd: {label: Stock value}

metrics:
  revenue:
    table: order_lines
    sql: SUM(amount_usd)
    date: orders.ordered_at
    label: Revenue
    synonyms: [sales, turnover, actual, actual revenue, actual sales, sales revenue, spend]
    description: The value of order lines after discount, in dollars, by order date
  units_sold:
    table: order_lines
    sql: SUM(quantity)
    date: orders.ordered_at
    label: Units sold
    synonyms: [quantity sold, units, sales volume]
  cost_of_sales:
    table: order_lines
    sql: SUM(cost_usd)
    date: orders.ordered_at
    label: Cost of sales
    synonyms: [cost of goods sold, COGS]
  margin:
    table: order_lines
    sql: SUM(amount_usd - cost_usd)
    date: orders.ordered_at
    label: Margin
    synonyms: [gross margin, gross profit, profit]
    description: Revenue less cost of sales
  margin_rate:
    table: order_lines
    sql: margin / revenue
    date: orders.ordered_at
    percent: true
    label: Margin rate
    synonyms: [margin percent, margin percentage, gross margin percent, gross margin percentage, gross margin rate, profit margin]
  discount_given:
    table: order_lines
    sql: SUM(discount_usd)
    date: orders.ordered_at
    label: Discount given
    synonyms: [discount amount, discounts granted, total discount]
    description: The value of order lines before discount less their value after it, in dollars
  average_order_value:
    table: orders
    sql: AVG(total_usd)
    date: orders.ordered_at
    label: Average order value
    synonyms: [AOV, average order size, average order, avg order value]
  invoiced:
    table: invoices
    sql: SUM(amount_usd)
    date: invoices.posted_on
    label: Invoiced
    synonyms: [billings]
  credited:
    table: credit_notes
    sql: SUM(amount_usd)
    date: credit_notes.posted_on
    label: Credited
  net_revenue:
    table: invoices
    sql: invoiced - credited
    label: Net revenue
    synonyms: [net sales, revenue net of credit notes]
    description: Invoices less credit notes, each by its own posting date
  collected:
    table: payments
    sql: SUM(amount_usd)
    date: payments.paid_on
    label: Cash collected
    synonyms: [collections, payments received]
  receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    label: Receivables
    synonyms: [accounts receivable, outstanding balance, outstanding amount, unpaid amount, outstanding, unpaid, AR, amount owed, outstanding receivables, balance,
      total of unpaid invoices, total value of unpaid invoices, total of open invoices, total value of open invoices]
    description: What customers owe today
  overdue_receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    where: overdue
    label: Overdue receivables
    synonyms: [overdue amount, amount overdue, overdue balance, total of overdue invoices, total amount of overdue invoices,
      total value of overdue invoices, value of overdue invoices, overdue, past due]
  open_invoices:
    table: invoices
    sql: COUNT(*)
    where: unpaid
    label: Open invoices
    description: Those with something left to pay, the part-paid ones too
  budget:
    table: budgets
    sql: SUM(amount_usd)
    date: budgets.month
    label: Budget
    synonyms: [budgeted revenue, sales target, target]
  stock_value:
    table: stock_snapshots
    sql: SUM(value_usd)
    date: stock_snapshots.month_end
    label: Stock value
    synonyms: [inventory value, value of stock, value of inventory]
    description: What the stock cost, at the last month's end
  stock:
    table: stock_levels
    sql: SUM(on_hand)
    label: Stock
    synonyms: [inventory, stock on hand, units in stock, left, available]
    description: Units in the warehouses today
