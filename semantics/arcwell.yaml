# yaml-language-server: $schema=overlay.schema.json
# The words and figures of Arcwell, the demo company. Who may see what is the sandbox's business.

app_prompt: >-
  Revenue is the value of orders, by order date. Net revenue is what was invoiced less credit notes, by posting date.
  A customer is lost if it ordered in an earlier period and not since.
  What was owed on a past day is the invoices posted by then, less the payments and credit notes dated by then.

key_metrics: [revenue, margin, receivables]

tables:
  regions:
    label: {en: Region, de: Region}
    synonyms: {en: [territory, sales region], de: [Regionen, Gebiet, Gebiete, Vertriebsgebiet]}
  employees:
    label: {en: Employee, de: Mitarbeiter}
    synonyms: {en: [staff], de: [Mitarbeitende, Personal]}
    columns:
      title: {synonyms: [job title, role], label: {de: Position}}
      hired_on: {synonyms: [hire date], label: {de: Eintrittsdatum}}
      manager_id: {label: {de: Führungskraft}, synonyms: {de: [Vorgesetzter]}}
      email: {label: {de: E-Mail}}
      salary: {label: {de: Gehalt}, synonyms: {de: [Gehälter]}}
  customers:
    label: {en: Customer, de: Kunde}
    synonyms: {en: [client, account], de: [Kunden]}
    owner: sales_rep_id
    columns:
      sales_rep_id: {label: {en: Sales rep, de: Vertriebsmitarbeiter}, synonyms: {en: [rep, salesperson, salespeople, sales representative, account manager], de: [Verkäufer, Vertreter, Kundenbetreuer]}}
      segment: {synonyms: {en: [customer type], de: [Segmente, Kundentyp]}, label: {de: Segment}}
      phone: {synonyms: {en: [phone number, telephone], de: [Telefonnummer]}, label: {de: Telefon}}
      email: {synonyms: [email address], label: {de: E-Mail}}
      created_on: {label: {en: Customer since, de: Kunde seit}}
      payment_terms_days: {label: {en: Payment terms in days, de: Zahlungsziel in Tagen}, synonyms: {en: [payment terms], de: [Zahlungsziel]}}
      city: {label: {de: Stadt}, synonyms: {de: [Städte, Ort]}}
      country: {label: {de: Land}, synonyms: {de: [Länder]}}
      currency: {label: {de: Währung}}
      credit_limit: {label: {de: Kreditlimit}}
    computed:
      last_order_on: {sql: MAX(CAST(orders.ordered_at AS date)), label: {en: Last order date, de: Letztes Auftragsdatum}}
    filters:
      new:
        # Not the first order: the books begin years after the oldest customers did.
        sql: created_on > CURRENT_DATE - 90
        date: created_on
        label: {de: Neu}
        synonyms: {de: [neue, neuen]}
        description: {en: Became a customer in the last 90 days, de: In den letzten 90 Tagen Kunde geworden}
      lapsed:
        sql: last_order_on <= CURRENT_DATE - 180
        synonyms:
          en: [dormant, inactive, churned, gone quiet, stopped ordering, stopped buying]
          de: [inaktive, inaktiven]
        label: {de: Inaktiv}
        description:
          en: "Has ordered, but not in the last 180 days"
          de: "Hat schon bestellt, aber nicht in den letzten 180 Tagen"
      overdue:
        sql: COUNT(invoices.id) FILTER (WHERE invoices.overdue) > 0
        synonyms: {en: [past due, behind on payments], de: [säumig, säumige]}
        label: {de: Überfällig}
        description: {en: Has an overdue invoice, de: Hat eine überfällige Rechnung}
      active:
        sql: last_order_on > CURRENT_DATE - 180
        label: {de: Aktiv}
        synonyms: {de: [aktive, aktiven]}
        description: {en: Has ordered in the last 180 days, de: Hat in den letzten 180 Tagen bestellt}
  orders:
    label: {en: Order, de: Auftrag}
    synonyms: {en: [sales order, deal], de: [Aufträge, Bestellung, Bestellungen]}
    columns:
      number: {label: {en: Order number, de: Auftragsnummer}}
      ordered_at: {label: {en: Order date, de: Auftragsdatum}}
      shipped_on: {label: {en: Shipping date, de: Versanddatum}}
      cancelled_on: {label: {en: Cancellation date, de: Stornodatum}}
      channel: {synonyms: {en: [sales channel], de: [Kanäle, Vertriebskanal]}, label: {de: Kanal}}
      total: {label: {en: Order total, de: Auftragssumme}, synonyms: {en: [order value, value], de: [Auftragswert]}}
      total_usd: {label: {en: Order total in USD, de: Auftragssumme in USD}}
      customer_id: {label: {de: Kunde}}
      warehouse_id: {label: {de: Lager}}
      currency: {label: {de: Währung}}
    computed:
      days_to_ship:
        sql: shipped_on - CAST(ordered_at AS date)
        label: {de: Tage bis zum Versand}
        synonyms: [days from order to shipment, days from order to shipping, time to ship, shipping time]
        additive: false
    filters:
      open:
        sql: status IN ('pending', 'confirmed')
        synonyms:
          en: [unshipped, unfulfilled, outstanding, waiting to ship, awaiting shipment, waiting to be shipped]
          de: [offene, offenen]
        label: {de: Offen}
        description:
          en: "Pending or confirmed, and so not shipped yet"
          de: "Ausstehend oder bestätigt, also noch nicht versandt"
  order_lines:
    label: {en: Order line, de: Auftragsposition}
    synonyms: {en: [line item], de: [Auftragspositionen]}
    columns:
      amount: {label: {en: Line amount, de: Positionsbetrag}}
      amount_usd: {label: {en: Line amount in USD, de: Positionsbetrag in USD}}
      cost_usd: {label: {en: Line cost, de: Positionskosten}}
      discount_percent: {label: {en: Discount, de: Rabatt}, synonyms: [discount percent], unit: "%"}
      order_id: {label: {de: Auftrag}}
      product_id: {label: {de: Produkt}}
      quantity: {label: {de: Menge}}
      unit_price: {label: {de: Einzelpreis}}
    computed:
      discount_usd:
        sql: >-
          ROUND((quantity * unit_price - amount)
          * CASE WHEN orders.currency = 'USD' THEN 1 ELSE orders.total_usd / orders.total END, 2)
        unit: USD
        additive: true
        hidden: true
        label: {de: Rabatt in USD}
  invoices:
    label: {en: Invoice, de: Rechnung}
    synonyms: {de: [Rechnungen]}
    columns:
      number: {label: {en: Invoice number, de: Rechnungsnummer}}
      issued_on: {label: {en: Invoice date, de: Rechnungsdatum}}
      posted_on: {label: {en: Posting date, de: Buchungsdatum}}
      due_on: {label: {en: Due date, de: Fälligkeitsdatum}}
      amount: {label: {en: Invoice amount, de: Rechnungsbetrag}}
      amount_usd: {label: {en: Invoice amount in USD, de: Rechnungsbetrag in USD}}
      balance_due_usd: {label: {en: Balance due in USD, de: Restbetrag in USD}}
      order_id: {label: {de: Auftrag}}
      customer_id: {label: {de: Kunde}}
      currency: {label: {de: Währung}}
      balance_due: {synonyms: [left to pay, still owed], label: {de: Restbetrag}}
    computed:
      days_overdue:
        sql: CASE WHEN balance_due > 0 AND due_on < CURRENT_DATE THEN CURRENT_DATE - due_on END
        synonyms: [days past due, days late]
        additive: false
        label: {de: Verzugstage}
    filters:
      unpaid:
        sql: status IN ('open', 'part_paid')
        synonyms: {en: [open, outstanding], de: [unbezahlte, unbezahlten, offen, offene, offenen]}
        label: {de: Unbezahlt}
        description:
          en: "Something is left to pay, so part-paid ones count"
          de: "Ein Rest ist noch zu zahlen, teilbezahlte zählen also mit"
      overdue:
        sql: balance_due > 0 AND due_on < CURRENT_DATE
        synonyms: {en: [past due, late], de: [überfällige, überfälligen]}
        label: {de: Überfällig}
        description:
          en: "The due date has passed, and something is left to pay"
          de: "Das Fälligkeitsdatum ist vorbei, und ein Rest ist noch zu zahlen"
  credit_notes:
    label: {en: Credit note, de: Gutschrift}
    synonyms: {en: [credit memo], de: [Gutschriften]}
    columns:
      number: {label: {en: Credit note number, de: Gutschriftsnummer}}
      posted_on: {label: {en: Credit date, de: Gutschriftsdatum}, synonyms: [issued on]}
      amount: {label: {en: Credit amount, de: Gutschriftsbetrag}}
      amount_usd: {label: {en: Credit amount in USD, de: Gutschriftsbetrag in USD}}
      invoice_id: {label: {de: Rechnung}}
      reason: {label: {de: Grund}}
      currency: {label: {de: Währung}}
  payments:
    label: {en: Payment, de: Zahlung}
    synonyms: {de: [Zahlungen]}
    columns:
      paid_on: {label: {en: Payment date, de: Zahlungsdatum}}
      method: {label: {en: Payment method, de: Zahlungsart}}
      amount: {label: {en: Payment amount, de: Zahlungsbetrag}}
      amount_usd: {label: {en: Payment amount in USD, de: Zahlungsbetrag in USD}}
      invoice_id: {label: {de: Rechnung}}
      currency: {label: {de: Währung}}
  budgets:
    label: {en: Budget line, de: Budgetposition}
    optional: true  # Reps have no budgets, supplier prices or stock moves.
    synonyms: {de: [Budgetpositionen]}
    columns:
      month: {label: {en: Budget month, de: Budgetmonat}}
      amount_usd: {label: {en: Budget amount, de: Budgetbetrag}}
  products:
    label: {en: Product, de: Produkt}
    synonyms: {en: [item], de: [Produkte, Artikel]}
    columns:
      sku: {label: {en: SKU, de: Artikelnummer}}
      list_price: {synonyms: {en: [price], de: [Preis]}, label: {de: Listenpreis}}
      category_id: {label: {de: Kategorie}}
      supplier_id: {label: {de: Lieferant}}
      unit_cost: {label: {de: Stückkosten}}
      discontinued: {label: {de: Ausgelistet}}
    filters:
      low_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.below_reorder_point) > 0
        label: {en: Low on stock, de: Knapp auf Lager}
        synonyms:
          en: [low in stock, running low, running low on stock, need reordering, need to be reordered, need restocking]
          de: [knapp, knappe]
        description:
          en: Below its reorder point in at least one warehouse
          de: In mindestens einem Lager unter dem Meldebestand
      out_of_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.on_hand > 0) = 0
        synonyms: {en: [sold out], de: [ausverkaufte]}
        label: {de: Ausverkauft}
        description: {en: No warehouse has any on hand, de: In keinem Lager vorrätig}
  categories:
    label: {en: Category, de: Kategorie}
    synonyms:
      en: [product category, product group]
      de: [Kategorien, Warengruppe, Warengruppen, Produktgruppe]
    columns:
      parent_id: {label: {de: Oberkategorie}}
  suppliers:
    label: {en: Supplier, de: Lieferant}
    synonyms: {en: [vendor], de: [Lieferanten]}
    columns:
      lead_time_days: {label: {en: Lead time in days, de: Lieferzeit in Tagen}, synonyms: {en: [lead time], de: [Lieferzeit]}}
      country: {label: {de: Land}, synonyms: {de: [Länder]}}
      email: {label: {de: E-Mail}}
  supplier_prices:
    label: {en: Supplier price, de: Einkaufspreis}
    optional: true
    synonyms: {de: [Einkaufspreise]}
    columns:
      product_id: {label: {de: Produkt}}
      valid_from: {label: {de: Gültig ab}}
      unit_cost: {label: {de: Stückkosten}}
  exchange_rates:
    label: {en: Exchange rate, de: Wechselkurs}
    synonyms: {de: [Wechselkurse]}
    columns:
      usd_rate: {label: {en: Rate in USD, de: Kurs in USD}}
      currency: {label: {de: Währung}}
      rate_date: {label: {de: Kursdatum}}
  warehouses:
    label: {en: Warehouse, de: Lager}
    columns:
      country: {label: {de: Land}, synonyms: {de: [Länder]}}
  stock_levels:
    label: {en: Stock level, de: Bestandsposition}
    synonyms: {de: [Bestandspositionen]}
    filters:
      below_reorder_point:
        sql: on_hand < reorder_point
        synonyms: [low, under reorder point, below its reorder point, below the reorder point]
        label: {de: Unter Meldebestand}
        description:
          en: Fewer are on hand than the reorder point
          de: Es ist weniger vorrätig als der Meldebestand
    columns:
      warehouse_id: {label: {de: Lager}}
      product_id: {label: {de: Produkt}}
      on_hand: {label: {de: Vorrätig}}
      reorder_point: {label: {de: Meldebestand}}
  stock_moves:
    label: {en: Stock move, de: Lagerbewegung}
    synonyms: {en: [stock movement], de: [Lagerbewegungen]}
    optional: true
    columns:
      warehouse_id: {label: {de: Lager}}
      product_id: {label: {de: Produkt}}
      moved_on: {label: {de: Bewegungsdatum}}
      kind: {label: {de: Art}}
      quantity: {label: {de: Menge}}
  stock_snapshots:
    label: {en: Stock snapshot, de: Stichtagsbestand}
    synonyms: {de: [Stichtagsbestände]}
    columns:
      quantity: {label: {en: Closing stock, de: Endbestand}}
      value_usd: {label: {en: Stock value, de: Lagerwert}}
      month_end: {label: {de: Monatsende}}
      warehouse_id: {label: {de: Lager}}
      product_id: {label: {de: Produkt}}

metrics:
  revenue:
    table: order_lines
    sql: SUM(amount_usd)
    date: orders.ordered_at
    label: {en: Revenue, de: Umsatz}
    synonyms:
      en: [sales, turnover, actual, actual revenue, actual sales, sales revenue, spend]
      de: [Umsätze, Erlös, Erlöse]
    description:
      en: "The value of order lines after discount, in dollars, by order date"
      de: "Der Wert der Auftragspositionen nach Rabatt, in Dollar, nach Auftragsdatum"
  units_sold:
    table: order_lines
    sql: SUM(quantity)
    date: orders.ordered_at
    label: {en: Units sold, de: Absatz}
    synonyms: {en: [quantity sold, units, sales volume], de: [verkaufte Menge, Stückzahl]}
  cost_of_sales:
    table: order_lines
    sql: SUM(cost_usd)
    date: orders.ordered_at
    label: {en: Cost of sales, de: Wareneinsatz}
    synonyms: [cost of goods sold, COGS]
  margin:
    table: order_lines
    sql: SUM(amount_usd - cost_usd)
    date: orders.ordered_at
    label: {en: Margin, de: Marge}
    synonyms: {en: [gross margin, gross profit, profit], de: [Rohertrag, Gewinn]}
    description: {en: Revenue less cost of sales, de: Umsatz abzüglich Wareneinsatz}
  margin_rate:
    table: order_lines
    sql: margin / revenue
    date: orders.ordered_at
    percent: true
    label: {en: Margin rate, de: Margenquote}
    synonyms:
      en: [margin percent, margin percentage, gross margin percent, gross margin percentage, gross margin rate, profit margin]
      de: [Marge in Prozent]
  discount_given:
    table: order_lines
    sql: SUM(discount_usd)
    date: orders.ordered_at
    label: {en: Discount given, de: Gewährter Rabatt}
    synonyms: {en: [discount amount, discounts granted, total discount], de: [gewährte Rabatte]}
    description:
      en: "The value of order lines before discount less their value after it, in dollars"
      de: "Der Wert der Auftragspositionen vor Rabatt abzüglich ihres Werts danach, in Dollar"
  average_order_value:
    table: orders
    sql: AVG(total_usd)
    date: orders.ordered_at
    label: {en: Average order value, de: Durchschnittlicher Auftragswert}
    synonyms:
      en: [AOV, average order size, average order, avg order value]
      de: [durchschnittliche Auftragswert, durchschnittlicher Bestellwert]
  invoiced:
    table: invoices
    sql: SUM(amount_usd)
    date: invoices.posted_on
    label: {en: Invoiced, de: Fakturiert}
    synonyms: [billings]
  credited:
    table: credit_notes
    sql: SUM(amount_usd)
    date: credit_notes.posted_on
    label: {en: Credited, de: Gutgeschrieben}
  net_revenue:
    table: invoices
    sql: invoiced - credited
    label: {en: Net revenue, de: Nettoumsatz}
    synonyms: [net sales, revenue net of credit notes]
    description:
      en: "Invoices less credit notes, each by its own posting date"
      de: "Rechnungen abzüglich Gutschriften, jeweils nach ihrem Buchungsdatum"
  collected:
    table: payments
    sql: SUM(amount_usd)
    date: payments.paid_on
    label: {en: Cash collected, de: Zahlungseingang}
    synonyms: {en: [collections, payments received], de: [Zahlungseingänge]}
  receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    label: {en: Receivables, de: Forderungen}
    synonyms:
      en: [accounts receivable, outstanding balance, outstanding amount, unpaid amount, outstanding, unpaid, AR, amount owed, outstanding receivables, balance,
        total of unpaid invoices, total value of unpaid invoices, total of open invoices, total value of open invoices]
      de: [offene Forderungen, Außenstände]
    description: {en: What customers owe today, de: Was die Kunden heute schulden}
  overdue_receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    where: overdue
    label: {en: Overdue receivables, de: Überfällige Forderungen}
    synonyms:
      en: [overdue amount, amount overdue, overdue balance, total of overdue invoices, total amount of overdue invoices,
        total value of overdue invoices, value of overdue invoices, overdue, past due]
      de: [überfälligen Forderungen]
  open_invoices:
    table: invoices
    sql: COUNT(*)
    where: unpaid
    label: {en: Open invoices, de: Offene Rechnungen}
    description:
      en: "Those with something left to pay, the part-paid ones too"
      de: "Solche mit einem Restbetrag, auch die teilbezahlten"
  budget:
    table: budgets
    sql: SUM(amount_usd)
    date: budgets.month
    label: {en: Budget, de: Budget}
    synonyms: {en: [budgeted revenue, sales target, target], de: [Planumsatz, Umsatzziel]}
  stock_value:
    table: stock_snapshots
    sql: SUM(value_usd)
    date: stock_snapshots.month_end
    label: {en: Stock value, de: Lagerwert}
    synonyms: {en: [inventory value, value of stock, value of inventory], de: [Bestandswert]}
    description:
      en: "What the stock cost, at the last month's end"
      de: "Was der Bestand gekostet hat, zum letzten Monatsende"
  stock:
    table: stock_levels
    sql: SUM(on_hand)
    label: {en: Stock, de: Bestand}
    synonyms: {en: [inventory, stock on hand, units in stock, left, available], de: [Lagerbestand]}
    description: {en: Units in the warehouses today, de: Die Stückzahl in den Lagern heute}
