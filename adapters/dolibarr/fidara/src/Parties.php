<?php

namespace Fidara;

/** Third parties, their sales reps and their contacts. */
final class Parties
{
    /** @return iterable<Table> */
    public static function tables(Viewer $viewer): iterable
    {
        if ($viewer->reads('societe')) {
            yield self::thirdParties($viewer, 'customers', 'customer', 'code_client');
            if ($viewer->may('fournisseur/lire')) {
                yield self::thirdParties($viewer, 'suppliers', 'supplier', 'code_fournisseur');
            }
            if ($viewer->internal) {
                yield new Table('sales_reps', 'societe_commerciaux', [
                    'customer_id' => Column::key('fk_soc', 'customers'),
                    'name' => Common::person('fk_user'),
                ], ['scope_via' => 'customer_id', 'description' => 'One row for each sales rep of each customer']);
            }
        }
        if ($viewer->reads('societe/contact')) {
            yield self::contacts($viewer);
        }
    }

    /** Both tables hold every third party, so that a document keeps its party after that stops being a customer. */
    private static function thirdParties(Viewer $viewer, string $name, string $role, string $code): Table
    {
        $listed = $viewer->may('fournisseur/lire') ? null : "(`$name`.fournisseur <> 1 OR `$name`.client <> 0)";
        return new Table($name, 'societe', [
            'name' => Column::stored('nom')->writes('name', required: true),
            'alias' => Column::stored('name_alias')->writes('name_alias'),
            'code' => Column::stored($code),
            'is_customer' => Column::flag('t.client IN (1, 3)'),
            'is_prospect' => Column::flag('t.client IN (2, 3)'),
            'is_supplier' => Column::flag('t.fournisseur = 1'),
            'is_active' => Column::flag('t.status = 1')->writes('status'),
            ...Common::address(),
            'phone' => Column::stored('phone')->writes('phone'),
            'email' => Column::stored('email')->writes('email'),
            'website' => Column::stored('url')->writes('url'),
            'vat_number' => Column::stored('tva_intra')->writes('tva_intra'),
            'credit_limit' => $role === 'customer' ? Common::money('t.outstanding_limit')->onlyIf($viewer->internal) : null,
            'created_at' => Column::stored('datec'),
            'public_note' => Column::stored('note_public'),
            'private_note' => Column::stored('note_private')->onlyIf($viewer->internal),
        ], $viewer->within($name, 'societe', $viewer->scope->party("`$name`.id"), $listed) + [
            'display_column' => 'name',
            'primary_date' => 'created_at',
            'semantic_filters' => [[
                'column' => "is_$role",
                'op' => 'eq',
                'value' => true,
                'note' => "third parties that are not $name excluded",
                'same_fact_as' => $role === 'customer' ? ['is_prospect'] : [],
            ]],
        ]);
    }

    private static function contacts(Viewer $viewer): Table
    {
        return new Table('contacts', 'socpeople', [
            'name' => Column::computed('string', "TRIM(CONCAT_WS(' ', t.firstname, t.lastname))"),
            'customer_id' => Column::key('fk_soc', 'customers')->with(label: 'Third party'),
            'job_title' => Column::stored('poste'),
            'phone' => Column::stored('phone'),
            'mobile' => Column::stored('phone_mobile'),
            'email' => Column::stored('email'),
            ...Common::address(),
            'is_active' => Column::flag('t.statut = 1'),
            'created_at' => Column::stored('datec'),
        ], $viewer->within('contacts', 'contact', $viewer->scope->contact('`contacts`'), note: 'the contacts that you may open') + ['display_column' => 'name']);
    }
}
