<?php

namespace Fidara;

/** One user's rights, as Dolibarr's own pages test them. */
final class Viewer
{
    public readonly Scope $scope;
    public readonly bool $internal;

    public function __construct(public readonly \User $user)
    {
        $this->internal = empty($user->socid);
        $reps = getDolGlobalInt('MAIN_SEE_SUBORDINATES') ? array_values($user->getAllChildIds(1)) : [$user->id];
        $this->scope = new Scope((int) $user->id, (int) $user->socid, $this->may('societe/client/voir') ? null : $reps);
    }

    /** A right such as "fournisseur/facture/lire". Nobody has a right of a module that is off. */
    public function may(string $right): bool
    {
        return (bool) $this->user->hasRight(...explode('/', $right));
    }

    /** The right to read an area, which for an external user must also be one that is open to them. */
    public function reads(string $area): bool
    {
        [$feature, $part] = explode('/', "$area/");
        return $this->may("$area/lire") && restrictedArea($this->user, $feature, 0, '', $part, mode: 1);
    }

    /** The margin reports give these users the cost of each product on each invoice. */
    public function seesCosts(): bool
    {
        return $this->internal && $this->may('margins/liretous');
    }

    /** A document's page shows a line's cost price only to those who may set it. */
    public function seesUnitCosts(): bool
    {
        return $this->internal && $this->may('margins/creer');
    }

    public function seesProductCosts(): bool
    {
        return $this->seesCosts() && $this->may('fournisseur/lire') && $this->seesPrices('read_supplier_prices');
    }

    /** With advanced permissions, prices need a right of their own, for each kind of product that the user reads. */
    public function seesPrices(string $right = 'read_prices'): bool
    {
        return !getDolGlobalInt('MAIN_USE_ADVANCED_PERMS') || (
            (!$this->may('produit/lire') || $this->may("product/product_advance/$right"))
            && (!$this->may('service/lire') || $this->may("service/service_advance/$right"))
        );
    }

    /**
     * The scope keys of a table: its company, then the conditions on what it lists and on what this user may see of that.
     *
     * @param ?string $note what `$visible` admits, if that is not simply the user's third parties
     */
    public function within(string $table, string $element, ?string $visible = null, ?string $listed = null, ?string $note = null): array
    {
        $company = Scope::among("`$table`.entity", Dolibarr::entities($element));
        $note ??= $this->internal ? 'the third parties that are assigned to you' : 'your own company';
        return ['row_filter' => implode(' AND ', array_filter([$company, $visible, $listed]))]
            + ($visible === null ? ['scope_whole' => true] : ['scope_note' => $note]);
    }
}
