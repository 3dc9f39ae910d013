<?php

namespace Fidara;

/** All that one user may read and change. */
final class Catalogue
{
    /** @var array<string, Table> */
    public readonly array $tables;
    /** @var array<string, Action> */
    public readonly array $actions;
    public readonly Sightings $sightings;
    private readonly Viewer $viewer;

    public function __construct(\User $user)
    {
        global $db;

        $viewer = $this->viewer = new Viewer($user);
        $tables = Dolibarr::guardingModules() ? [] : [
            ...Parties::tables($viewer),
            ...Goods::tables($viewer),
            ...Documents::tables($viewer),
            ...Payments::tables($viewer),
        ];
        $schema = self::schema($db->prefix(), array_column($tables, 'source'));
        $customFields = new CustomFields();
        foreach ($tables as $table) {
            $table->fit($db->prefix(), $schema[$table->source]);
            $customFields->addTo($table, $schema["{$table->source}_extrafields"] ?? []);
        }
        $this->tables = array_column($tables, null, 'name');
        $this->actions = Action::offered($viewer, $this->tables);
        $this->sightings = new Sightings($user, $this->tables);
    }

    public function describe(): array
    {
        return [
            'db_type' => Dolibarr::engine(),
            'timezone' => date_default_timezone_get(),
            'schedules' => true,
            'max_rows' => Query::MAX_ROWS,
            'access_version' => $this->sightings->version(),
            'restricted' => isModEnabled('margin') && !$this->viewer->seesCosts() ? ['costs', 'margins'] : [],
            'tables' => array_map(fn (Table $table) => $table->describe(), array_values($this->tables)),
            'actions' => array_map(fn (Action $action) => $action->describe(), array_values($this->actions)),
        ];
    }

    /** The database describes itself, because the `$fields` of Dolibarr's classes lack some columns and invent others. */
    private static function schema(string $prefix, array $sources): array
    {
        $names = array_merge(...array_map(fn ($source) => [$prefix . $source, "$prefix{$source}_extrafields"], $sources));
        $rows = $names ? Dolibarr::rows(
            'SELECT table_name AS source, column_name AS name, data_type AS type, character_maximum_length AS length
                FROM information_schema.columns
                WHERE table_schema = DATABASE() AND table_name IN (?' . str_repeat(', ?', count($names) - 1) . ')',
            ...$names,
        ) : [];
        $schema = [];
        foreach ($rows as $row) {
            $schema[substr($row['source'], strlen($prefix))][$row['name']] = [$row['type'], $row['length']];
        }
        return $schema;
    }
}
