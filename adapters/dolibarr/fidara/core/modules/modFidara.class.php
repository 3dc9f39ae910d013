<?php

require_once DOL_DOCUMENT_ROOT . '/core/modules/DolibarrModules.class.php';
require_once __DIR__ . '/../../src/autoload.php';

/** Describes the module to Dolibarr. */
class modFidara extends DolibarrModules
{
    public function __construct($db)
    {
        $this->db = $db;
        $this->numero = 536271;
        $this->name = 'Fidara';
        $this->rights_class = 'fidara';
        $this->const_name = 'MAIN_MODULE_FIDARA';
        $this->family = 'interface';
        $this->description = 'A chat that answers questions about the data that each user may read';
        $this->version = '0.1.0';
        $this->picto = 'fa-comments';
        $this->phpmin = [8, 1];
        $this->need_dolibarr_version = [22, 0];
        $this->config_page_url = ['setup.php@fidara'];
        $this->langfiles = ['fidara@fidara'];
        $this->module_parts = ['hooks' => ['main', 'logout'], 'moduleforexternal' => 1];
    }

    public function init($options = '')
    {
        if ($this->db->type !== 'mysqli') {
            $this->error = 'The Fidara module needs MariaDB or MySQL.';
            return 0;
        }
        if ($fault = Fidara\Dolibarr::versionFault()) {
            $this->error = $fault;
            return 0;
        }
        return $this->_load_tables('/fidara/sql/') > 0 ? $this->_init([], $options) : 0;
    }

    public function remove($options = '')
    {
        return $this->_remove([], $options);
    }
}
