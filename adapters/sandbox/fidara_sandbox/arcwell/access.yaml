name: Arcwell
app_prompt: >-
  Arcwell distributes industrial supplies in the United States and Europe. It reports in US dollars.
  European customers are billed in euros.

# A user's id is their row in `employees`.
users:
  admin: {id: 1, name: Dana Whitfield, email: admin@arcwell.example, role: admin, title: Admin}
  marcus: {id: 2, name: Marcus Okafor, email: marcus@arcwell.example, role: manager, title: "Regional Manager, West and Mountain", attributes: {regions: [1, 2]}}
  priya: {id: 3, name: Priya Raman, email: priya@arcwell.example, role: manager, title: "Regional Manager, Central and South", attributes: {regions: [3, 4]}}
  elena: {id: 4, name: Elena Sokolova, email: elena@arcwell.example, role: manager, title: "Regional Manager, East and Europe", attributes: {regions: [5, 6]}}
  sam: {id: 5, name: Sam Rivera, email: sam@arcwell.example, role: rep, title: "Sales Rep, West"}
  grace: {id: 6, name: Grace Lin, email: grace@arcwell.example, role: rep, title: "Sales Rep, West"}
  tom: {id: 7, name: Tom Becker, email: tom@arcwell.example, role: rep, title: "Sales Rep, Mountain"}
  aisha: {id: 8, name: Aisha Karim, email: aisha@arcwell.example, role: rep, title: "Sales Rep, Mountain"}
  jon: {id: 9, name: Jon Andersen, email: jon@arcwell.example, role: rep, title: "Sales Rep, Central"}
  joan: {id: 10, name: Joan Anderson, email: joan@arcwell.example, role: rep, title: "Sales Rep, Central"}
  luis: {id: 11, name: Luis Ortega, email: luis@arcwell.example, role: rep, title: "Sales Rep, South"}
  nora: {id: 12, name: Nora Hayes, email: nora@arcwell.example, role: rep, title: "Sales Rep, South"}
  kenji: {id: 13, name: Kenji Mori, email: kenji@arcwell.example, role: rep, title: "Sales Rep, East"}
  ruth: {id: 14, name: Ruth Adler, email: ruth@arcwell.example, role: rep, title: "Sales Rep, East"}
  juergen: {id: 15, name: Jürgen Weiß, email: juergen@arcwell.example, role: rep, title: "Sales Rep, Europe", locale: de}
  chloe: {id: 16, name: Chloé Marchand, email: chloe@arcwell.example, role: rep, title: "Sales Rep, Europe"}

roles:
  admin:
    actions: [create_customer, update_customer, create_order, update_order, create_order_line, create_product, update_product]
    tables:
      regions: {}
      employees: {}
      customers: {}
      orders: {}
      order_lines: {}
      invoices: {}
      credit_notes: {}
      payments: {}
      budgets: {}
      products: {}
      categories: {}
      suppliers: {}
      supplier_prices: {}
      exchange_rates: {}
      warehouses: {}
      stock_levels: {}
      stock_moves: {}
      stock_snapshots: {}

  manager:
    restricted: {en: [salaries], de: [Gehälter], fr: [salaires], es: [salarios]}
    actions: &selling [create_customer, update_customer, create_order, update_order, create_order_line]
    tables:
      regions: {}
      employees:
        row_filter: employees.id = {user.id} OR employees.manager_id = {user.id}
        scope_note: {en: you and your team, de: Sie und Ihr Team, fr: vous et votre équipe, es: usted y su equipo}
        denied_columns: [salary]
      customers:
        record_scope: [{column: region_id, op: in, user: regions}]
        scope_note: {en: customers in your regions, de: Kunden in Ihren Regionen, fr: les clients de vos régions, es: los clientes de sus regiones}
      orders: {scope_via: customer_id}
      order_lines: {scope_via: order_id}
      invoices: {scope_via: customer_id}
      credit_notes: {scope_via: invoice_id}
      payments: {scope_via: invoice_id}
      budgets:
        record_scope: [{column: region_id, op: in, user: regions}]
        scope_note: {en: the budgets of your regions, de: die Budgets Ihrer Regionen, fr: les budgets de vos régions, es: los presupuestos de sus regiones}
      products: {}
      categories: {}
      suppliers: {}
      supplier_prices: {}
      exchange_rates: {}
      warehouses: {}
      stock_levels: {}
      stock_moves: {}
      stock_snapshots: {}

  # A cost is kept in four places, and a rep sees none: stock value over quantity would give it away too.
  rep:
    restricted:
      en: [costs, margins, profit, supplier prices, stock value, stock moves, budgets, salaries]
      de: [Kosten, Marge, Gewinn, Einkaufspreise, Lagerwert, Lagerbewegungen, Budgets, Gehälter]
      fr: [coûts, marge, bénéfice, prix d'achat, valeur du stock, mouvements de stock, budgets, salaires]
      es: [costes, margen, beneficio, precios de compra, valor del inventario, movimientos de existencias, presupuestos, salarios]
    actions: *selling
    tables:
      regions: {}
      employees:
        row_filter: >-
          employees.id = {user.id}
          OR employees.id IN (SELECT me.manager_id FROM employees me WHERE me.id = {user.id})
        scope_note: {en: you and your manager, de: Sie und Ihre Führungskraft, fr: vous et votre responsable, es: usted y su responsable}
        denied_columns: [salary]
      customers:
        record_scope: [{column: sales_rep_id, op: eq, user: id}]
        scope_note: {en: your own customers, de: Ihre eigenen Kunden, fr: vos propres clients, es: sus propios clientes}
      orders: {scope_via: customer_id}
      order_lines: {scope_via: order_id, denied_columns: [cost_usd]}
      invoices: {scope_via: customer_id}
      credit_notes: {scope_via: invoice_id}
      payments: {scope_via: invoice_id}
      products: {denied_columns: [unit_cost]}
      categories: {}
      suppliers: {}
      exchange_rates: {}
      warehouses: {}
      stock_levels: {}
      stock_snapshots: {denied_columns: [value_usd]}

tables:
  employees:
    description: The sales team. Each person reports to a manager.
    primary_date: hired_on
    columns:
      title:
        values: {kind: enum, options: [Managing Director, Regional Manager, Sales Rep]}
      salary: {unit: USD, note: For a year}

  customers:
    description: Each belongs to one region and one sales rep, and so do its orders and invoices.
    primary_date: created_on
    columns:
      name: &name {values: {kind: text, max_length: 120}}
      city: *name
      country: *name
      email: *name
      phone: &code {values: {kind: text, max_length: 20}}
      region_id: &reference {values: {kind: reference}}
      sales_rep_id: *reference
      payment_terms_days: {values: {kind: number, min: 0}}
      segment:
        values:
          kind: enum
          options:
            - {value: manufacturer, label: {de: Hersteller, fr: Fabricant, es: Fabricante}}
            - {value: contractor, label: {de: Handwerk, fr: Artisan, es: Contratista}}
            - {value: reseller, label: {de: Händler, fr: Revendeur, es: Distribuidor}}
            - {value: government, label: {de: Behörde, fr: Administration, es: Administración}}
      currency: &currency
        values: {kind: enum, options: [USD, EUR]}
      credit_limit: {unit: {column: currency}, values: &money {kind: number, min: 0}}

  orders:
    display_column: number
    primary_date: ordered_at
    semantic_filters:
      - {column: status, op: neq, value: cancelled, same_fact_as: [cancelled_on], note: {en: cancelled orders excluded, de: ohne stornierte Aufträge, fr: hors commandes annulées, es: sin pedidos cancelados}}
    columns:
      customer_id: *reference
      warehouse_id: *reference
      ordered_at: {values: {kind: date}}
      status:
        note: Pending and confirmed orders have not been shipped yet; shipped and delivered ones have
        values:
          kind: enum
          options:
            - {value: pending, label: {de: Ausstehend, fr: En attente, es: Pendiente}}
            - {value: confirmed, label: {de: Bestätigt, fr: Confirmée, es: Confirmado}}
            - {value: shipped, label: {de: Versandt, fr: Expédiée, es: Enviado}}
            - {value: delivered, label: {de: Geliefert, fr: Livrée, es: Entregado}}
            - {value: cancelled, label: {de: Storniert, fr: Annulée, es: Cancelado}}
      channel:
        values:
          kind: enum
          options:
            - {value: web, label: {de: Web, fr: Web, es: Web}}
            - {value: phone, label: {de: Telefon, fr: Téléphone, es: Teléfono}}
            - {value: email, label: {de: E-Mail, fr: E-mail, es: Correo electrónico}}
            - {value: edi, label: EDI}
      currency: *currency
      total: {unit: {column: currency}, base: total_usd, note: The sum of its lines}
      total_usd: &dollars {unit: USD}

  order_lines:
    part_of: order_id
    columns:
      unit_price: {unit: {column: orders.currency}, note: Before discount}
      order_id: *reference
      product_id: *reference
      quantity: {values: {kind: number, min: 1, max: 100000}}
      discount_percent: {note: 5 means 5%, values: {kind: number, min: 0, max: 100}}
      amount: {unit: {column: orders.currency}, base: amount_usd, note: After discount}
      amount_usd: *dollars
      cost_usd: {unit: USD, note: For the whole line}

  invoices:
    description: Issued when an order ships. Payments and credit notes reduce what is owed.
    display_column: number
    primary_date: posted_on
    semantic_filters:
      - {column: status, op: neq, value: void, note: {en: void invoices excluded, de: ohne ungültige Rechnungen, fr: hors factures invalidées, es: sin facturas anuladas}}
    columns:
      status:
        note: Open and part paid invoices both have a balance due
        values:
          kind: enum
          options:
            - {value: open, label: {de: Offen, fr: Ouvert, es: Abierto}}
            - {value: part_paid, label: {en: Part paid, de: Teilbezahlt, fr: Partiellement payée, es: Pagada en parte}}
            - {value: paid, label: {de: Bezahlt, fr: Payée, es: Pagada}}
            - {value: void, label: {de: Ungültig, fr: Invalidée, es: Anulada}}
      currency: *currency
      amount: &amount {unit: {column: currency}, base: amount_usd}
      amount_usd: *dollars
      balance_due: {unit: {column: currency}, base: balance_due_usd, balance: current}
      balance_due_usd: {unit: USD, balance: current}

  credit_notes:
    description: Amounts are positive, and reduce an invoice from the day that they are posted.
    display_column: number
    primary_date: posted_on
    columns:
      reason:
        values:
          kind: enum
          options:
            - {value: returned, label: {de: Retoure, fr: Retour, es: Devolución}}
            - {value: damaged, label: {de: Beschädigt, fr: Dommage, es: Daño}}
            - {value: pricing_error, label: {en: Pricing error, de: Preisfehler, fr: Erreur de prix, es: Error de precio}}
            - {value: goodwill, label: {de: Kulanz, fr: Geste commercial, es: Cortesía}}
      currency: *currency
      amount: *amount
      amount_usd: *dollars

  payments:
    description: Money received from customers. An invoice may be paid in parts.
    primary_date: paid_on
    columns:
      method:
        values:
          kind: enum
          options:
            - {value: bank_transfer, label: {en: Bank transfer, de: Überweisung, fr: Virement, es: Transferencia}}
            - {value: card, label: {de: Karte, fr: Carte, es: Tarjeta}}
            - {value: check, label: {de: Scheck, fr: Chèque, es: Cheque}}
      currency: *currency
      amount: *amount
      amount_usd: {unit: USD, note: "At the invoice's rate"}

  budgets:
    description: Planned revenue for a region and a month. Some months have none.
    primary_date: month
    columns:
      month: {note: Its first day}
      amount_usd: *dollars

  products:
    display_column: name
    columns:
      sku: *code
      name: *name
      category_id: *reference
      supplier_id: *reference
      list_price: {unit: USD, values: *money}
      unit_cost: {unit: USD, note: "Today's", values: *money}
      discontinued: {values: {kind: boolean}}

  categories:
    description: A tree. A product may sit at any level.

  supplier_prices:
    description: What a product has cost to buy. A price holds until the next one.
    primary_date: valid_from
    columns:
      unit_cost: *dollars

  exchange_rates:
    description: A rate holds until the next one. There are none at weekends.
    primary_date: rate_date
    columns:
      currency: *currency
      usd_rate: {note: Dollars for one unit of the currency}

  stock_levels:
    description: What each warehouse holds of each product now.
    columns:
      on_hand: {balance: current}

  stock_moves:
    description: Every change in stock. Their sum up to a day is that day's closing stock.
    primary_date: moved_on
    columns:
      kind:
        values:
          kind: enum
          options:
            - {value: opening, label: {de: Anfangsbestand, fr: Stock initial, es: Saldo inicial}}
            - {value: receipt, label: {de: Wareneingang, fr: Réception, es: Entrada}}
            - {value: shipment, label: {de: Versand, fr: Expédition, es: Envío}}
            - {value: adjustment, label: {de: Korrektur, fr: Ajustement, es: Ajuste}}
      quantity: {note: Negative when stock leaves}

  stock_snapshots:
    description: Closing stock on the last day of each past month.
    primary_date: month_end
    columns:
      quantity: {balance: snapshot}
      value_usd: {unit: USD, balance: snapshot}
