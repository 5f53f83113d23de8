import type { CatalogueEntry } from './entry.ts';
import { DOCKER_PAGES, TOOLHIVE } from './sources.ts';

/** Databases. Their rows count as private, and as written by staff. */
export const DATA_SERVERS: CatalogueEntry[] = [
  {
    id: 'supabase',
    source: 'supabase-community/supabase-mcp',
    keys: '@supabase/mcp-server-supabase mcp.supabase.com',
    tools: {},
    readOnly: { flags: ['--read-only'], query: ['read_only'], keeps: 'execute_sql' },
    toolsets: {
      flags: ['--features'],
      query: ['features'],
      defaults: 'docs account database debugging development functions branching',
      dropped: { flags: ['--project-ref'], query: ['project_ref'], set: 'account' },
      sets: {
        docs: { none: 'search_docs' },
        account: {
          private: 'list_organizations get_organization list_projects get_project get_cost confirm_cost',
          write: 'create_project pause_project restore_project',
        },
        database: {
          private: 'list_tables list_extensions list_migrations',
          // The server itself marks the rows that it returns as untrusted.
          'untrusted? private write delete': 'execute_sql',
          'write delete': 'apply_migration',
        },
        debugging: { private: 'get_logs get_advisors' },
        development: { private: 'get_project_url get_publishable_keys generate_typescript_types' },
        functions: { private: 'list_edge_functions get_edge_function', exec: 'deploy_edge_function' },
        branching: {
          private: 'list_branches',
          write: 'create_branch merge_branch rebase_branch',
          delete: 'delete_branch reset_branch',
        },
        storage: { private: 'list_storage_buckets get_storage_config', write: 'update_storage_config' },
      },
    },
    contained: 'create_project pause_project restore_project create_branch',
  },
  {
    id: 'postgres-pro',
    source: TOOLHIVE,
    keys: 'postgres-mcp crystaldba/postgres-mcp',
    readOnly: { flags: ['--access-mode'], value: 'restricted', keeps: 'execute_sql' },
    tools: {
      private: `list_schemas list_objects get_object_details explain_query get_top_queries analyze_workload_indexes
        analyze_query_indexes analyze_db_health`,
      'private write delete': 'execute_sql',
    },
  },
  {
    id: 'neon',
    source: TOOLHIVE,
    keys: '@neondatabase/mcp-server-neon mcp.neon.tech mcp/neon',
    tools: {
      private: `list_projects describe_project describe_branch list_branch_computes list_organizations get_connection_string
        get_database_tables describe_table_schema list_slow_queries explain_sql_statement`,
      'private write delete': 'run_sql run_sql_transaction',
      write: `create_project create_branch prepare_database_migration complete_database_migration prepare_query_tuning
        complete_query_tuning provision_neon_auth`,
      delete: 'delete_project delete_branch',
    },
  },
  {
    id: 'mongodb',
    source: TOOLHIVE,
    keys: 'mongodb-mcp-server mongodb/mongodb-mcp-server mcp/mongodb',
    readOnly: { flags: ['--readOnly'], env: ['MDB_MCP_READ_ONLY'], keeps: 'aggregate' },
    except: { flags: ['--disabledTools'], env: ['MDB_MCP_DISABLED_TOOLS'] },
    tools: {
      private: `find count explain export collection-indexes collection-schema collection-storage-size db-stats
        list-collections list-databases mongodb-logs`,
      'private write': 'aggregate',
      write: 'create-collection create-index insert-many update-many rename-collection',
      delete: 'delete-many drop-collection drop-database',
    },
  },
  {
    id: 'redis',
    source: TOOLHIVE,
    keys: 'redis-mcp-server mcp-redis mcp/redis',
    tools: {
      private: `get hget hgetall hexists json_get lrange llen smembers zrange xrange scan_keys scan_all_keys type info dbsize
        client_list get_indexes get_index_info vector_search_hash`,
      write: 'set hset json_set lpush rpush sadd zadd xadd expire rename create_vector_index_hash set_vector_in_hash',
      'send write': 'publish',
      'private delete': 'lpop rpop',
      delete: 'delete hdel json_del srem zrem xdel',
    },
  },
  {
    id: 'clickhouse',
    source: TOOLHIVE,
    keys: 'mcp-clickhouse mcp/clickhouse',
    tools: { private: 'run_select_query list_databases list_tables' },
  },
  {
    id: 'elasticsearch',
    source: TOOLHIVE,
    keys: '@elastic/mcp-server-elasticsearch mcp/elasticsearch',
    tools: { private: 'esql get_mappings get_shards list_indices search' },
  },
  {
    id: 'neo4j-cypher',
    source: TOOLHIVE,
    keys: 'mcp-neo4j-cypher mcp/neo4j-cypher',
    tools: { private: 'get_neo4j_schema read_neo4j_cypher', 'write delete': 'write_neo4j_cypher' },
  },
  {
    id: 'neo4j-memory',
    source: DOCKER_PAGES,
    keys: 'mcp-neo4j-memory mcp/neo4j-memory',
    tools: {
      private: 'find_nodes open_nodes read_graph search_nodes',
      write: 'add_observations create_entities create_relations',
      delete: 'delete_entities delete_observations delete_relations',
    },
  },
  {
    id: 'chroma',
    source: TOOLHIVE,
    keys: 'chroma-mcp mcp/chroma',
    tools: {
      private: `chroma_list_collections chroma_peek_collection chroma_get_collection_info chroma_get_collection_count
        chroma_query_documents chroma_get_documents`,
      write: 'chroma_create_collection chroma_modify_collection chroma_add_documents chroma_update_documents',
      delete: 'chroma_delete_collection chroma_delete_documents',
    },
  },
  {
    id: 'astra-db',
    source: TOOLHIVE,
    keys: '@datastax/astra-db-mcp mcp/astra-db',
    tools: {
      private: 'GetCollections ListRecords GetRecord FindRecord EstimateDocumentCount',
      write: 'CreateCollection UpdateCollection CreateRecord UpdateRecord BulkCreateRecords BulkUpdateRecords',
      delete: 'DeleteCollection DeleteRecord BulkDeleteRecords',
      send: 'OpenBrowser',
    },
  },
];
