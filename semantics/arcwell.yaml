# yaml-language-server: $schema=overlay.schema.json
# The words and figures of Arcwell, the demo company. Who may see what is the sandbox's business.

app_prompt: >-
  Revenue is the value of orders, by order date. Net revenue is what was invoiced less credit notes, by posting date.
  A customer is lost if it ordered in an earlier period and not since.
  What was owed on a past day is the invoices posted by then, less the payments and credit notes dated by then.

key_metrics: [revenue, margin, receivables]

tables:
  regions:
    label: {en: Region, de: Region, fr: Région, es: Región}
    synonyms: {en: [territory, sales region], de: [Regionen, Gebiet, Gebiete, Vertriebsgebiet], fr: [territoire], es: [zona, territorio]}
  employees:
    label: {en: Employee, de: Mitarbeiter, fr: Employé, es: Empleado}
    synonyms: {en: [staff], de: [Mitarbeitende, Personal], fr: [salarié, collaborateur]}
    columns:
      title: {synonyms: [job title, role], label: {de: Position, fr: Poste, es: Puesto}}
      hired_on: {synonyms: [hire date, start date], label: {de: Eintrittsdatum, fr: Date d'embauche, es: Fecha de contratación}}
      manager_id: {label: {de: Führungskraft, fr: Responsable, es: Responsable}, synonyms: {de: [Vorgesetzter], es: [jefe]}}
      email: {synonyms: [email address], label: {de: E-Mail, fr: E-mail, es: Correo electrónico}}
      salary: {label: {de: Gehalt, fr: Salaire, es: Salario}, synonyms: {de: [Gehälter], es: [sueldo]}}
  customers:
    label: {en: Customer, de: Kunde, fr: Client, es: Cliente}
    synonyms: {en: [client, account], de: [Kunden]}
    owner: sales_rep_id
    columns:
      sales_rep_id: {label: {en: Sales rep, de: Vertriebsmitarbeiter, fr: Commercial, es: Vendedor}, synonyms: {en: [rep, salesperson, salespeople, sales representative, account manager], de: [Verkäufer, Vertreter, Kundenbetreuer], fr: [vendeur, représentant], es: [comercial, representante]}}
      segment: {synonyms: {en: [customer type], de: [Segmente, Kundentyp], fr: [type de client], es: [tipo de cliente]}, label: {de: Segment, fr: Segment, es: Segmento}}
      phone: {synonyms: {en: [phone number, telephone], de: [Telefonnummer]}, label: {de: Telefon, fr: Téléphone, es: Teléfono}}
      email: {synonyms: [email address], label: {de: E-Mail, fr: E-mail, es: Correo electrónico}}
      created_on: {label: {en: Customer since, de: Kunde seit, fr: Client depuis le, es: Fecha de alta}}
      payment_terms_days: {label: {en: Payment terms in days, de: Zahlungsziel in Tagen, fr: Délai de paiement en jours, es: Plazo de pago en días}, synonyms: {en: [payment terms, terms], de: [Zahlungsziel], fr: [délai de paiement], es: [plazo de pago]}}
      city: {label: {de: Stadt, fr: Ville, es: Ciudad}, synonyms: {de: [Städte, Ort]}}
      country: {label: {de: Land, fr: Pays, es: País}, synonyms: {de: [Länder]}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
      credit_limit: {label: {de: Kreditlimit, fr: Limite de crédit, es: Límite de crédito}}
    computed:
      last_order_on: {sql: MAX(CAST(orders.ordered_at AS date)), label: {en: Last order date, de: Letztes Auftragsdatum, fr: Date de la dernière commande, es: Fecha del último pedido}}
    filters:
      new:
        # Not the first order: the books begin years after the oldest customers did.
        sql: created_on > CURRENT_DATE - 90
        date: created_on
        label: {de: Neu, fr: Nouveau, es: Nuevo}
        synonyms: {de: [neue, neuen], fr: [nouvel]}
        description: {en: Became a customer in the last 90 days, de: In den letzten 90 Tagen Kunde geworden, fr: Devenu client au cours des 90 derniers jours, es: Es cliente desde hace menos de 90 días}
      lapsed:
        sql: last_order_on <= CURRENT_DATE - 180
        synonyms:
          en: [dormant, inactive, churned, gone quiet, stopped ordering, stopped buying]
          de: [inaktive, inaktiven]
        label: {de: Inaktiv, fr: Inactif, es: Inactivo}
        description:
          en: "Has ordered, but not in the last 180 days"
          de: "Hat schon bestellt, aber nicht in den letzten 180 Tagen"
          fr: "A déjà commandé, mais pas au cours des 180 derniers jours"
          es: "Ha hecho pedidos, pero no en los últimos 180 días"
      overdue:
        sql: COUNT(invoices.id) FILTER (WHERE invoices.overdue) > 0
        synonyms: {en: [past due, behind on payments], de: [säumig, säumige], fr: [échu], es: [atrasado]}
        label: {de: Überfällig, fr: En retard, es: Vencido}
        description: {en: Has an overdue invoice, de: Hat eine überfällige Rechnung, fr: A une facture en retard, es: Tiene una factura vencida}
      active:
        sql: last_order_on > CURRENT_DATE - 180
        label: {de: Aktiv, fr: Actif, es: Activo}
        synonyms: {de: [aktive, aktiven]}
        description: {en: Has ordered in the last 180 days, de: Hat in den letzten 180 Tagen bestellt, fr: A commandé au cours des 180 derniers jours, es: Ha hecho un pedido en los últimos 180 días}
  orders:
    label: {en: Order, de: Auftrag, fr: Commande, es: Pedido}
    synonyms: {en: [sales order, deal], de: [Aufträge, Bestellung, Bestellungen]}
    columns:
      number: {label: {en: Order number, de: Auftragsnummer, fr: Numéro de commande, es: Número de pedido}}
      ordered_at: {label: {en: Order date, de: Auftragsdatum, fr: Date de commande, es: Fecha del pedido}}
      shipped_on: {label: {en: Shipping date, de: Versanddatum, fr: Date d'expédition, es: Fecha de envío}}
      cancelled_on: {label: {en: Cancellation date, de: Stornodatum, fr: Date d'annulation, es: Fecha de cancelación}}
      channel: {synonyms: {en: [sales channel], de: [Kanäle, Vertriebskanal], fr: [canal de vente], es: [canal de venta]}, label: {de: Kanal, fr: Canal, es: Canal}}
      total: {label: {en: Order total, de: Auftragssumme, fr: Montant de la commande, es: Importe del pedido}, synonyms: {en: [order value, value], de: [Auftragswert]}}
      total_usd: {label: {en: Order total in USD, de: Auftragssumme in USD, fr: Montant de la commande en USD, es: Importe del pedido en USD}}
      customer_id: {label: {de: Kunde, fr: Client, es: Cliente}}
      warehouse_id: {label: {de: Lager, fr: Entrepôt, es: Almacén}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
    computed:
      days_to_ship:
        sql: shipped_on - CAST(ordered_at AS date)
        label: {de: Tage bis zum Versand, fr: Délai d'expédition en jours, es: Días hasta el envío}
        synonyms: {en: [days from order to shipment, days from order to shipping, time to ship, shipping time], fr: [délai d'expédition]}
        additive: false
    filters:
      open:
        sql: status IN ('pending', 'confirmed')
        synonyms:
          en: [unshipped, unfulfilled, outstanding, waiting to ship, awaiting shipment, waiting to be shipped]
          de: [offene, offenen]
          fr: [en cours]
        label: {de: Offen, fr: Ouvert, es: Abierto}
        description:
          en: "Pending or confirmed, and so not shipped yet"
          de: "Ausstehend oder bestätigt, also noch nicht versandt"
          fr: "En attente ou confirmée, donc pas encore expédiée"
          es: "Pendiente o confirmado, y por tanto aún sin enviar"
  order_lines:
    label: {en: Order line, de: Auftragsposition, fr: Ligne de commande, es: Línea de pedido}
    synonyms: {en: [line, line item], de: [Auftragspositionen]}
    columns:
      amount: {label: {en: Line amount, de: Positionsbetrag, fr: Montant de la ligne, es: Importe de la línea}}
      amount_usd: {label: {en: Line amount in USD, de: Positionsbetrag in USD, fr: Montant de la ligne en USD, es: Importe de la línea en USD}}
      cost_usd: {label: {en: Line cost, de: Positionskosten, fr: Coût de la ligne, es: Coste de la línea}}
      discount_percent: {label: {en: Discount, de: Rabatt, fr: Remise, es: Descuento}, synonyms: [discount percent], unit: "%"}
      order_id: {label: {de: Auftrag, fr: Commande, es: Pedido}}
      product_id: {label: {de: Produkt, fr: Produit, es: Producto}}
      quantity: {label: {de: Menge, fr: Quantité, es: Cantidad}}
      unit_price: {label: {de: Einzelpreis, fr: Prix unitaire, es: Precio unitario}}
    computed:
      discount_usd:
        sql: >-
          ROUND((quantity * unit_price - amount)
          * CASE WHEN orders.currency = 'USD' THEN 1 ELSE orders.total_usd / orders.total END, 2)
        unit: USD
        additive: true
        hidden: true
        label: {de: Rabatt in USD, fr: Remise en USD, es: Descuento en USD}
  invoices:
    label: {en: Invoice, de: Rechnung, fr: Facture, es: Factura}
    synonyms: {de: [Rechnungen]}
    columns:
      number: {label: {en: Invoice number, de: Rechnungsnummer, fr: Numéro de facture, es: Número de factura}}
      issued_on: {label: {en: Invoice date, de: Rechnungsdatum, fr: Date de facture, es: Fecha de factura}}
      posted_on: {label: {en: Posting date, de: Buchungsdatum, fr: Date comptable, es: Fecha contable}}
      due_on: {label: {en: Due date, de: Fälligkeitsdatum, fr: Date d'échéance, es: Fecha de vencimiento}}
      amount: {label: {en: Invoice amount, de: Rechnungsbetrag, fr: Montant de la facture, es: Importe de la factura}}
      amount_usd: {label: {en: Invoice amount in USD, de: Rechnungsbetrag in USD, fr: Montant de la facture en USD, es: Importe de la factura en USD}}
      balance_due_usd: {label: {en: Balance due in USD, de: Restbetrag in USD, fr: Solde dû en USD, es: Saldo por pagar en USD}}
      order_id: {label: {de: Auftrag, fr: Commande, es: Pedido}}
      customer_id: {label: {de: Kunde, fr: Client, es: Cliente}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
      balance_due: {synonyms: [left to pay, still owed], label: {de: Restbetrag, fr: Solde dû, es: Saldo por pagar}}
    computed:
      days_overdue:
        sql: CASE WHEN balance_due > 0 AND due_on < CURRENT_DATE THEN CURRENT_DATE - due_on END
        synonyms: [days past due, days late]
        additive: false
        label: {de: Verzugstage, fr: Jours de retard, es: Días de retraso}
      age_band:
        sql: >-
          CASE WHEN days_overdue > 90 THEN 'Over 90 days' WHEN days_overdue > 60 THEN '61 to 90 days'
          WHEN days_overdue > 30 THEN '31 to 60 days' WHEN days_overdue > 0 THEN '1 to 30 days' ELSE 'Not overdue' END
        synonyms: [aging bucket, ageing bucket, age bucket]
        label: {de: Verzugsklasse, fr: Tranche de retard, es: Tramo de retraso}
    filters:
      unpaid:
        sql: status IN ('open', 'part_paid')
        synonyms: {en: [open, outstanding], de: [unbezahlte, unbezahlten, offen, offene, offenen], fr: [ouvert], es: [pendiente, abierto, sin pagar, pendiente de pago]}
        label: {de: Unbezahlt, fr: Impayé, es: Impagado}
        description:
          en: "Something is left to pay, so part-paid ones count"
          de: "Ein Rest ist noch zu zahlen, teilbezahlte zählen also mit"
          fr: "Il reste un solde à payer, même après un paiement partiel"
          es: "Queda algo por pagar, aunque se haya pagado una parte"
      overdue:
        sql: balance_due > 0 AND due_on < CURRENT_DATE
        synonyms: {en: [past due, late], de: [überfällige, überfälligen], fr: [échu], es: [atrasado]}
        label: {de: Überfällig, fr: En retard, es: Vencido}
        description:
          en: "The due date has passed, and something is left to pay"
          de: "Das Fälligkeitsdatum ist vorbei, und ein Rest ist noch zu zahlen"
          fr: "L'échéance est passée, et il reste un solde à payer"
          es: Ha pasado el vencimiento y queda algo por pagar
      paid_late:
        sql: status = 'paid' AND MAX(payments.paid_on) > due_on
        label: {de: Verspätet bezahlt, fr: Payé en retard, es: Pagado con retraso}
        description:
          en: Paid in full, with a payment after the due date
          de: Ganz bezahlt, mit einer Zahlung nach dem Fälligkeitsdatum
          fr: Entièrement payée, avec un paiement après l'échéance
          es: Pagada por completo, con un pago posterior al vencimiento
  credit_notes:
    label: {en: Credit note, de: Gutschrift, fr: Avoir, es: Nota de crédito}
    synonyms: {en: [credit memo], de: [Gutschriften]}
    columns:
      number: {label: {en: Credit note number, de: Gutschriftsnummer, fr: Numéro d'avoir, es: Número de nota de crédito}}
      posted_on: {label: {en: Credit date, de: Gutschriftsdatum, fr: Date de l'avoir, es: Fecha de la nota de crédito}, synonyms: [issued on]}
      amount: {label: {en: Credit amount, de: Gutschriftsbetrag, fr: Montant de l'avoir, es: Importe de la nota de crédito}}
      amount_usd: {label: {en: Credit amount in USD, de: Gutschriftsbetrag in USD, fr: Montant de l'avoir en USD, es: Importe de la nota de crédito en USD}}
      invoice_id: {label: {de: Rechnung, fr: Facture, es: Factura}}
      reason: {label: {de: Grund, fr: Motif, es: Motivo}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
  payments:
    label: {en: Payment, de: Zahlung, fr: Paiement, es: Pago}
    synonyms: {de: [Zahlungen], fr: [règlement]}
    columns:
      paid_on: {label: {en: Payment date, de: Zahlungsdatum, fr: Date de paiement, es: Fecha de pago}}
      method: {label: {en: Payment method, de: Zahlungsart, fr: Mode de paiement, es: Forma de pago}, synonyms: {fr: [moyen de paiement], es: [método de pago]}}
      amount: {label: {en: Payment amount, de: Zahlungsbetrag, fr: Montant du paiement, es: Importe del pago}}
      amount_usd: {label: {en: Payment amount in USD, de: Zahlungsbetrag in USD, fr: Montant du paiement en USD, es: Importe del pago en USD}}
      invoice_id: {label: {de: Rechnung, fr: Facture, es: Factura}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
  budgets:
    label: {en: Budget line, de: Budgetposition, fr: Ligne de budget, es: Línea de presupuesto}
    optional: true  # Reps have no budgets, supplier prices or stock moves.
    synonyms: {de: [Budgetpositionen]}
    columns:
      month: {label: {en: Budget month, de: Budgetmonat, fr: Mois du budget, es: Mes del presupuesto}}
      amount_usd: {label: {en: Budget amount, de: Budgetbetrag, fr: Montant du budget, es: Importe del presupuesto}}
  products:
    label: {en: Product, de: Produkt, fr: Produit, es: Producto}
    synonyms: {en: [item], de: [Produkte, Artikel], fr: [article], es: [artículo]}
    columns:
      sku: {label: {en: SKU, de: Artikelnummer, fr: Référence, es: Referencia}}
      list_price: {synonyms: {en: [price], de: [Preis], fr: [prix], es: [precio]}, label: {de: Listenpreis, fr: Prix catalogue, es: Precio de lista}}
      category_id: {label: {de: Kategorie, fr: Catégorie, es: Categoría}}
      supplier_id: {label: {de: Lieferant, fr: Fournisseur, es: Proveedor}}
      unit_cost: {synonyms: {en: [cost, cost price]}, label: {de: Stückkosten, fr: Coût unitaire, es: Coste unitario}}
      discontinued: {label: {de: Ausgelistet, fr: Arrêté, es: Descatalogado}}
    filters:
      low_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.below_reorder_point) > 0
        label: {en: Low on stock, de: Knapp auf Lager, fr: En stock faible, es: Con poco stock}
        synonyms:
          en: [low in stock, running low, running low on stock, need reordering, need to be reordered, need restocking]
          de: [knapp, knappe]
          fr: [à réapprovisionner]
          es: [con pocas existencias]
        description:
          en: Below its reorder point in at least one warehouse
          de: In mindestens einem Lager unter dem Meldebestand
          fr: Sous son seuil de réapprovisionnement dans au moins un entrepôt
          es: Bajo su punto de pedido en al menos un almacén
      out_of_stock:
        sql: COUNT(stock_levels.warehouse_id) FILTER (WHERE stock_levels.on_hand > 0) = 0
        synonyms: {en: [sold out], de: [ausverkaufte], fr: [en rupture, épuisé], es: [sin stock]}
        label: {de: Ausverkauft, fr: En rupture de stock, es: Agotado}
        description: {en: No warehouse has any on hand, de: In keinem Lager vorrätig, fr: Aucun entrepôt n'en a en stock, es: No queda en ningún almacén}
  categories:
    label: {en: Category, de: Kategorie, fr: Catégorie, es: Categoría}
    synonyms:
      en: [product category, product group]
      de: [Kategorien, Warengruppe, Warengruppen, Produktgruppe]
      fr: [catégorie de produit, famille de produits]
      es: [categoría de producto]
    columns:
      parent_id: {label: {de: Oberkategorie, fr: Catégorie parente, es: Categoría superior}}
  suppliers:
    label: {en: Supplier, de: Lieferant, fr: Fournisseur, es: Proveedor}
    synonyms: {en: [vendor], de: [Lieferanten]}
    columns:
      lead_time_days: {label: {en: Lead time in days, de: Lieferzeit in Tagen, fr: Délai de livraison en jours, es: Plazo de entrega en días}, synonyms: {en: [lead time], de: [Lieferzeit], fr: [délai de livraison], es: [plazo de entrega]}}
      country: {label: {de: Land, fr: Pays, es: País}, synonyms: {de: [Länder]}}
      email: {label: {de: E-Mail, fr: E-mail, es: Correo electrónico}}
  supplier_prices:
    label: {en: Supplier price, de: Einkaufspreis, fr: Prix d'achat, es: Precio de compra}
    optional: true
    synonyms: {de: [Einkaufspreise]}
    columns:
      product_id: {label: {de: Produkt, fr: Produit, es: Producto}}
      valid_from: {label: {de: Gültig ab, fr: Début de validité, es: Inicio de validez}}
      unit_cost: {label: {de: Stückkosten, fr: Coût unitaire, es: Coste unitario}}
  exchange_rates:
    label: {en: Exchange rate, de: Wechselkurs, fr: Taux de change, es: Tipo de cambio}
    synonyms: {de: [Wechselkurse]}
    columns:
      usd_rate: {label: {en: Rate in USD, de: Kurs in USD, fr: Taux en USD, es: Cambio en USD}}
      currency: {label: {de: Währung, fr: Devise, es: Moneda}}
      rate_date: {label: {de: Kursdatum, fr: Date du taux, es: Fecha del cambio}}
  warehouses:
    label: {en: Warehouse, de: Lager, fr: Entrepôt, es: Almacén}
    columns:
      country: {label: {de: Land, fr: Pays, es: País}, synonyms: {de: [Länder]}}
  stock_levels:
    label: {en: Stock level, de: Bestandsposition, fr: Niveau de stock, es: Nivel de existencias}
    synonyms: {de: [Bestandspositionen]}
    filters:
      below_reorder_point:
        sql: on_hand < reorder_point
        synonyms: [low, under reorder point, below its reorder point, below the reorder point]
        label: {de: Unter Meldebestand, fr: Sous le seuil de réapprovisionnement, es: Bajo el punto de pedido}
        description:
          en: Fewer are on hand than the reorder point
          de: Es ist weniger vorrätig als der Meldebestand
          fr: Le stock est inférieur au seuil de réapprovisionnement
          es: Hay menos existencias que el punto de pedido
    columns:
      warehouse_id: {label: {de: Lager, fr: Entrepôt, es: Almacén}}
      product_id: {label: {de: Produkt, fr: Produit, es: Producto}}
      on_hand: {label: {de: Vorrätig, fr: Quantité en stock, es: Cantidad en stock}}
      reorder_point: {label: {de: Meldebestand, fr: Seuil de réapprovisionnement, es: Punto de pedido}}
  stock_moves:
    label: {en: Stock move, de: Lagerbewegung, fr: Mouvement de stock, es: Movimiento de existencias}
    synonyms: {en: [stock movement], de: [Lagerbewegungen]}
    optional: true
    columns:
      warehouse_id: {label: {de: Lager, fr: Entrepôt, es: Almacén}}
      product_id: {label: {de: Produkt, fr: Produit, es: Producto}}
      moved_on: {label: {de: Bewegungsdatum, fr: Date du mouvement, es: Fecha del movimiento}}
      kind: {label: {de: Art, fr: Type, es: Tipo}}
      quantity: {label: {de: Menge, fr: Quantité, es: Cantidad}}
  stock_snapshots:
    label: {en: Stock snapshot, de: Stichtagsbestand, fr: Relevé de stock, es: Cierre de existencias}
    synonyms: {de: [Stichtagsbestände]}
    columns:
      quantity: {label: {en: Closing stock, de: Endbestand, fr: Stock de clôture, es: Existencias finales}}
      value_usd: {label: {en: Stock value, de: Lagerwert, fr: Valeur du stock, es: Valor del inventario}, synonyms: {es: [valor de inventario, valor de las existencias]}}
      month_end: {label: {de: Monatsende, fr: Fin de mois, es: Fin de mes}}
      warehouse_id: {label: {de: Lager, fr: Entrepôt, es: Almacén}}
      product_id: {label: {de: Produkt, fr: Produit, es: Producto}}

metrics:
  revenue:
    table: order_lines
    sql: SUM(amount_usd)
    date: orders.ordered_at
    label: {en: Revenue, de: Umsatz, fr: Chiffre d'affaires, es: Ventas}
    synonyms:
      en: [sales, turnover, bookings, actual, actual revenue, actual sales, sales revenue, spend]
      de: [Umsätze, Erlös, Erlöse]
      fr: [ventes, CA]
      es: [ingresos, cifra de negocio]
    description:
      en: "The value of order lines after discount, in dollars, by order date"
      de: "Der Wert der Auftragspositionen nach Rabatt, in Dollar, nach Auftragsdatum"
      fr: "La valeur des lignes de commande après remise, en dollars, par date de commande"
      es: "El valor de las líneas de pedido tras el descuento, en dólares, por fecha del pedido"
  units_sold:
    table: order_lines
    sql: SUM(quantity)
    date: orders.ordered_at
    label: {en: Units sold, de: Absatz, fr: Unités vendues, es: Unidades vendidas}
    synonyms: {en: [quantity sold, units, sales volume], de: [verkaufte Menge, Stückzahl], fr: [quantité vendue], es: [cantidad vendida, unidades]}
  cost_of_sales:
    table: order_lines
    sql: SUM(cost_usd)
    date: orders.ordered_at
    label: {en: Cost of sales, de: Wareneinsatz, fr: Coût des ventes, es: Coste de ventas}
    synonyms: {en: [cost of goods sold, COGS], es: [costo de ventas]}
  margin:
    table: order_lines
    sql: SUM(amount_usd - cost_usd)
    date: orders.ordered_at
    label: {en: Margin, de: Marge, fr: Marge, es: Margen}
    synonyms: {en: [gross margin, gross profit, profit], de: [Rohertrag, Gewinn], fr: [marge brute, bénéfice], es: [margen bruto, beneficio, ganancia]}
    description: {en: Revenue less cost of sales, de: Umsatz abzüglich Wareneinsatz, fr: Le chiffre d'affaires moins le coût des ventes, es: Las ventas menos el coste de ventas}
  margin_rate:
    table: order_lines
    sql: margin / revenue
    date: orders.ordered_at
    percent: true
    label: {en: Margin rate, de: Margenquote, fr: Taux de marge, es: Porcentaje de margen}
    synonyms:
      en: [margin percent, margin percentage, gross margin percent, gross margin percentage, gross margin rate, profit margin]
      de: [Marge in Prozent]
  discount_given:
    table: order_lines
    sql: SUM(discount_usd)
    date: orders.ordered_at
    label: {en: Discount given, de: Gewährter Rabatt, fr: Remises accordées, es: Descuentos concedidos}
    synonyms: {en: [discount amount, discounts granted, total discount, total discount given], de: [gewährte Rabatte]}
    description:
      en: "The value of order lines before discount less their value after it, in dollars"
      de: "Der Wert der Auftragspositionen vor Rabatt abzüglich ihres Werts danach, in Dollar"
      fr: "La valeur des lignes de commande avant remise moins leur valeur après, en dollars"
      es: "El valor de las líneas de pedido antes del descuento menos su valor después, en dólares"
  average_order_value:
    table: orders
    sql: AVG(total_usd)
    date: orders.ordered_at
    label: {en: Average order value, de: Durchschnittlicher Auftragswert, fr: Panier moyen, es: Valor medio del pedido}
    synonyms:
      en: [AOV, average order size, average order, avg order value]
      de: [durchschnittliche Auftragswert, durchschnittlicher Bestellwert]
      fr: [valeur moyenne des commandes, montant moyen des commandes]
      es: [valor promedio del pedido, ticket medio, ticket promedio, pedido medio]
  invoiced:
    table: invoices
    sql: SUM(amount_usd)
    date: invoices.posted_on
    label: {en: Invoiced, de: Fakturiert, fr: Montant facturé, es: Facturado}
    synonyms: {en: [billings, invoiced amount, amount invoiced, invoicing], fr: [facturation], es: [facturación]}
  credited:
    table: credit_notes
    sql: SUM(amount_usd)
    date: credit_notes.posted_on
    label: {en: Credited, de: Gutgeschrieben, fr: Montant crédité, es: Abonado}
  net_revenue:
    table: invoices
    sql: invoiced - credited
    label: {en: Net revenue, de: Nettoumsatz, fr: Chiffre d'affaires net, es: Ventas netas}
    synonyms: {en: [net sales, revenue net of credit notes, invoiced net of credit notes, net of credit notes], fr: [CA net, ventes nettes], es: [ingresos netos]}
    description:
      en: "Invoices less credit notes, each by its own posting date"
      de: "Rechnungen abzüglich Gutschriften, jeweils nach ihrem Buchungsdatum"
      fr: "Les factures moins les avoirs, chacun à sa date comptable"
      es: "Las facturas menos las notas de crédito, cada una por su fecha contable"
  collected:
    table: payments
    sql: SUM(amount_usd)
    date: payments.paid_on
    label: {en: Cash collected, de: Zahlungseingang, fr: Encaissements, es: Cobros}
    synonyms: {en: [collections, payments received, cash in, cash received, receipts], de: [Zahlungseingänge]}
  receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    label: {en: Receivables, de: Forderungen, fr: Créances, es: Cuentas por cobrar}
    synonyms:
      en: [accounts receivable, outstanding balance, outstanding amount, unpaid amount, outstanding, unpaid, AR, amount owed, outstanding receivables, balance,
        total of unpaid invoices, total value of unpaid invoices, total of open invoices, total value of open invoices]
      de: [offene Forderungen, Außenstände]
      fr: [créances clients, encours clients]
    description: {en: What customers owe today, de: Was die Kunden heute schulden, fr: Ce que les clients doivent aujourd'hui, es: Lo que los clientes deben hoy}
  overdue_receivables:
    table: invoices
    sql: SUM(balance_due_usd)
    where: overdue
    label: {en: Overdue receivables, de: Überfällige Forderungen, fr: Créances échues, es: Cuentas por cobrar vencidas}
    synonyms:
      en: [overdue amount, amount overdue, overdue balance, total of overdue invoices, total amount of overdue invoices,
        total value of overdue invoices, value of overdue invoices, overdue, past due]
      de: [überfälligen Forderungen]
      fr: [créances en retard]
      es: [deuda vencida]
  open_invoices:
    table: invoices
    sql: COUNT(*)
    where: unpaid
    label: {en: Open invoices, de: Offene Rechnungen, fr: Factures ouvertes, es: Facturas abiertas}
    description:
      en: "Those with something left to pay, the part-paid ones too"
      de: "Solche mit einem Restbetrag, auch die teilbezahlten"
      fr: "Celles dont il reste un solde à payer, même après un paiement partiel"
      es: "Las que tienen algo por pagar, también las pagadas en parte"
  budget:
    table: budgets
    sql: SUM(amount_usd)
    date: budgets.month
    label: {en: Budget, de: Budget, fr: Budget, es: Presupuesto}
    synonyms: {en: [budgeted revenue, sales target, target], de: [Planumsatz, Umsatzziel], fr: [objectif], es: [objetivo]}
  stock_value:
    table: stock_snapshots
    sql: SUM(value_usd)
    date: stock_snapshots.month_end
    label: {en: Stock value, de: Lagerwert, fr: Valeur du stock, es: Valor del inventario}
    synonyms: {en: [inventory value, value of stock, value of inventory], de: [Bestandswert], es: [valor de inventario, valor de las existencias]}
    description:
      en: "What the stock cost, at the last month's end"
      de: "Was der Bestand gekostet hat, zum letzten Monatsende"
      fr: "Le coût du stock, à la fin du mois dernier"
      es: "Lo que costaron las existencias, al cierre del mes pasado"
  units_received:
    table: stock_moves
    sql: SUM(quantity)
    where: kind = 'receipt'
    date: stock_moves.moved_on
    label: {en: Units received, de: Wareneingang, fr: Unités reçues, es: Unidades recibidas}
    synonyms: {en: [goods received, stock received]}
  headcount:
    table: employees
    sql: COUNT(*)
    label: {en: Headcount, de: Mitarbeiterzahl, fr: Effectif, es: Plantilla}
  payroll:
    table: employees
    sql: SUM(salary)
    label: {en: Payroll, de: Gehaltssumme, fr: Masse salariale, es: Masa salarial}
    synonyms: {en: [annual payroll, salary cost, wage bill]}
  stock:
    table: stock_levels
    sql: SUM(on_hand)
    label: {en: Stock, de: Bestand, fr: Stock, es: Existencias}
    synonyms: {en: [inventory, stock on hand, units in stock, units on hand, left, available], de: [Lagerbestand], es: [inventario]}
    description: {en: Units in the warehouses today, de: Die Stückzahl in den Lagern heute, fr: Les unités en entrepôt aujourd'hui, es: Las unidades que hay hoy en los almacenes}
