<?php

namespace Fidara;

/** Products, services and their stock. */
final class Goods
{
    /** @return iterable<Table> */
    public static function tables(Viewer $viewer): iterable
    {
        $kinds = array_keys(array_filter([$viewer->reads('produit'), $viewer->reads('service')]));
        if ($kinds) {
            yield self::products($viewer, $kinds);
        }
        if ($viewer->reads('stock')) {
            yield from self::stock($viewer);
        }
    }

    private static function products(Viewer $viewer, array $kinds): Table
    {
        // With price levels the product's own price is not the one that anybody pays.
        $onePrice = !getDolGlobalInt('PRODUIT_MULTIPRICES');
        $ofKinds = Scope::among('`products`.fk_product_type', $kinds);
        $scope = count($kinds) === 2 ? ['listed' => $ofKinds] : ['visible' => $ofKinds, 'note' => $kinds === [0] ? 'products, without services' : 'services, without products'];
        return new Table('products', 'product', [
            'ref' => Column::stored('ref')->with(synonyms: ['SKU', 'code']),
            'name' => Column::stored('label')->writes('label', required: true),
            'description' => Column::stored('description')->writes('description'),
            'kind' => Column::coded('fk_product_type', ['product', 'service']),
            'is_for_sale' => Column::flag('t.tosell = 1')->writes('status'),
            'is_for_purchase' => Column::flag('t.tobuy = 1')->writes('status_buy'),
            'unit' => Common::unit('t.fk_unit'),
            'price' => $onePrice ? Common::money('t.price')->with(note: 'Without tax')->onlyIf($viewer->seesPrices()) : null,
            'tax_rate' => Column::stored('tva_tx'),
            'cost_price' => Common::money('t.cost_price')->onlyIf($viewer->seesProductCosts()),
            'average_cost' => Common::money('t.pmp')->onlyIf($viewer->seesProductCosts()),
            'stock_alert_level' => Common::quantity('t.seuil_stock_alerte')->onlyIf($viewer->reads('stock')),
            'created_at' => Column::stored('datec'),
        ], $viewer->within('products', 'product', ...$scope) + [
            'display_column' => 'name',
            // Dolibarr stores both together, but lists and counts them apart.
            'semantic_filters' => count($kinds) > 1 ? [Common::unless('kind', ['service'], 'services excluded')] : [],
        ]);
    }

    private static function stock(Viewer $viewer): iterable
    {
        yield new Table('warehouses', 'entrepot', [
            'name' => Column::stored('ref'),
            'is_open' => Column::flag('t.statut > 0'),
            ...Common::address(),
        ], $viewer->within('warehouses', 'stock') + ['display_column' => 'name']);

        $product = 'JOIN {product} p ON p.rowid = t.fk_product';
        $place = fn () => [
            'product_id' => Column::key('fk_product', 'products'),
            'warehouse_id' => Column::key('fk_entrepot', 'warehouses'),
            'unit' => Common::unit('p.fk_unit'),
        ];
        yield new Table('stock_levels', 'product_stock', [
            ...$place(),
            'quantity' => Common::quantity('t.reel')->with(balance: 'current'),
            'value' => Common::money('t.reel * p.pmp')->with(balance: 'current')->onlyIf($viewer->seesProductCosts()),
        ], ['scope_via' => 'warehouse_id', 'description' => "Today's stock of one product in one warehouse"], $product);

        if ($viewer->may('stock/mouvement/lire')) {
            // Dolibarr's list hides the movements that services had while they were stocked. A warehouse's page keeps their stock.
            $listed = getDolGlobalString('STOCK_SUPPORTS_SERVICES')
                ? null
                : '`stock_movements`.product_id IN (SELECT p.rowid FROM {product} p WHERE p.fk_product_type = 0)';
            yield new Table('stock_movements', 'stock_mouvement', [
                ...$place(),
                'moved_at' => Column::stored('datem'),
                'quantity' => Common::quantity('t.value')->with(note: 'Negative for what leaves'),
                'label' => Column::stored('label'),
            ], ['scope_via' => 'warehouse_id', 'row_filter' => $listed, 'scope_whole' => true, 'primary_date' => 'moved_at'], $product);
        }
    }
}
