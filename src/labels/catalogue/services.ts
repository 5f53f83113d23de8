import type { CatalogueEntry } from './entry.ts';
import { DOCKER_PAGES, TOOLHIVE } from './sources.ts';

/** Documents, messages, payments and infrastructure. */
export const SERVICE_SERVERS: CatalogueEntry[] = [
  {
    id: 'notion',
    source: 'makenotion/notion-mcp-server',
    keys: '@notionhq/notion-mcp-server mcp/notion',
    tools: {
      'untrusted? private': `API-post-search API-retrieve-a-page API-retrieve-page-markdown API-retrieve-a-page-property
        API-get-block-children API-retrieve-a-block API-retrieve-a-comment API-query-data-source API-post-database-query`,
      private: 'API-get-self API-get-user API-get-users API-retrieve-a-database API-retrieve-a-data-source',
      'send? write':
        'API-post-page API-patch-page API-patch-block-children API-update-a-block API-update-page-markdown API-create-a-comment',
      write:
        'API-move-page API-create-a-database API-update-a-database API-create-a-data-source API-update-a-data-source',
      delete: 'API-delete-a-block',
    },
  },
  {
    id: 'obsidian',
    source: DOCKER_PAGES,
    keys: 'mcp-obsidian mcp/obsidian',
    tools: {
      private: `obsidian_get_file_contents obsidian_batch_get_file_contents obsidian_simple_search obsidian_complex_search
        obsidian_get_periodic_note obsidian_get_recent_changes obsidian_get_recent_periodic_notes
        obsidian_list_files_in_dir obsidian_list_files_in_vault`,
      write: 'obsidian_append_content obsidian_patch_content',
      delete: 'obsidian_delete_file',
    },
  },
  {
    id: 'box',
    source: DOCKER_PAGES,
    keys: 'mcp-server-box mcp/box',
    tools: {
      'untrusted? private': 'box_read_tool box_search_tool box_ask_ai_tool box_ai_extract_data box_download_file_tool',
      private: 'box_who_am_i box_list_folder_content_by_folder_id box_search_folder_by_name',
      'send? write': 'box_upload_file_from_content_tool box_upload_file_from_path_tool',
      'write delete': 'box_manage_folder_tool',
    },
  },
  {
    id: 'gmail',
    source: 'docker/mcp-registry',
    keys: 'mcp/gmail-mcp yashtekwani/gmail-mcp',
    tools: { 'untrusted private': 'listMessages findMessage', 'send write': 'sendMessage' },
  },
  {
    id: 'gmail-autoauth',
    source: 'GongRzhe/Gmail-MCP-Server',
    keys: '@gongrzhe/server-gmail-autoauth-mcp',
    tools: {
      'untrusted private': 'read_email search_emails',
      private: 'list_email_labels list_filters get_filter',
      'send write': 'send_email create_filter',
      write:
        'draft_email modify_email batch_modify_emails create_label update_label get_or_create_label create_filter_from_template',
      'write files': 'download_attachment',
      delete: 'delete_email batch_delete_emails delete_label delete_filter',
    },
  },
  {
    // Posting is off until a variable turns it on, which may happen outside the config.
    id: 'slack',
    source: 'korotovsky/slack-mcp-server',
    keys: 'slack-mcp-server korotovsky/slack-mcp-server',
    only: { flags: ['--enabled-tools'], env: ['SLACK_MCP_ENABLED_TOOLS'] },
    tools: {
      'untrusted private':
        'conversations_history conversations_replies conversations_search_messages conversations_unreads',
      private: 'channels_list users_search usergroups_list',
      'send write': 'conversations_add_message',
      write:
        'reactions_add reactions_remove conversations_mark usergroups_create usergroups_update usergroups_users_update usergroups_me',
    },
  },
  { id: 'resend', source: DOCKER_PAGES, keys: 'mcp-send-email mcp/resend', tools: { 'send write': 'send-email' } },
  {
    id: 'discord',
    source: DOCKER_PAGES,
    keys: 'mcp-discord mcp/mcp-discord',
    tools: {
      'untrusted private': 'discord_read_messages discord_get_forum_post',
      private: 'discord_get_forum_channels discord_get_server_info',
      'send write': `discord_send discord_reply_to_forum discord_create_forum_post discord_send_webhook_message
        discord_create_text_channel`,
      write: 'discord_add_reaction discord_remove_reaction discord_create_webhook discord_edit_webhook',
      delete: 'discord_delete_channel discord_delete_forum_post discord_delete_message discord_delete_webhook',
    },
  },
  {
    id: 'line',
    source: DOCKER_PAGES,
    keys: '@line/line-bot-mcp-server mcp/line',
    tools: {
      'send write': 'broadcast_flex_message broadcast_text_message push_flex_message push_text_message',
      'untrusted private': 'get_profile',
      private: 'get_message_quota',
    },
  },
  {
    id: 'stripe',
    source: 'docker/mcp-registry',
    keys: '@stripe/mcp mcp.stripe.com mcp/stripe',
    tools: {
      'untrusted? private': 'list_customers list_disputes search_stripe_resources fetch_stripe_resources',
      private: `get_stripe_account_info retrieve_balance list_coupons list_invoices list_payment_intents list_prices
        list_products list_subscriptions`,
      none: 'search_stripe_documentation',
      pay: 'create_refund finalize_invoice update_subscription cancel_subscription',
      write:
        'create_coupon create_customer create_invoice create_invoice_item create_payment_link create_price create_product',
      'send write': 'update_dispute',
    },
  },
  {
    id: 'webflow',
    source: DOCKER_PAGES,
    keys: 'webflow-mcp-server mcp.webflow.com mcp/webflow',
    tools: {
      private:
        'sites_list sites_get pages_list pages_get_content pages_get_metadata collections_list collections_get collections_items_list_items',
      write: `collections_create collections_items_create_item collections_items_update_items pages_update_page_settings
        pages_update_static_content`,
      'send write':
        'sites_publish collections_items_publish_items collections_items_create_item_live collections_items_update_items_live',
    },
  },
  {
    id: 'grafana',
    source: TOOLHIVE,
    keys: 'mcp-grafana grafana/mcp-grafana mcp/grafana',
    readOnly: { flags: ['--disable-write', '-disable-write'] },
    tools: {
      'untrusted? private': 'query_loki_logs find_error_pattern_logs list_incidents',
      private: `list_teams search_dashboards get_dashboard_by_uid get_dashboard_panel_queries list_datasources query_prometheus
        query_loki_stats list_alert_rules get_alert_rule_by_uid list_oncall_schedules get_current_oncall_users`,
      write: 'update_dashboard create_incident add_activity_to_incident',
    },
  },
  {
    id: 'kubernetes',
    source: DOCKER_PAGES,
    keys: 'mcp-server-kubernetes mcp/kubernetes',
    readOnly: { env: ['ALLOW_ONLY_READONLY_TOOLS'] },
    tools: {
      private: `get_logs get_job_logs get_events list_pods list_deployments list_services list_namespaces list_nodes
        describe_pod describe_deployment describe_service explain_resource list_api_resources`,
      exec: 'create_pod create_deployment create_cronjob update_deployment install_helm_chart upgrade_helm_chart',
      write:
        'create_configmap create_namespace create_service update_service scale_deployment port_forward set_current_context',
      delete:
        'cleanup delete_pod delete_deployment delete_service delete_namespace delete_cronjob uninstall_helm_chart',
    },
  },
  {
    id: 'heroku',
    source: TOOLHIVE,
    keys: '@heroku/mcp-server mcp/heroku',
    tools: {
      private:
        'list_apps get_app_info get_app_logs ps_list list_addons get_addon_info pipelines_list list_teams pg_info pg_ps pg_locks',
      'untrusted private exec': 'deploy_to_heroku deploy_one_off_dyno',
      'private write delete': 'pg_psql pg_backups',
      'private grant': 'pg_credentials transfer_app',
      write: `create_app rename_app ps_scale ps_restart create_addon maintenance_on maintenance_off pipelines_create
        pipelines_promote pg_kill pg_maintenance pg_upgrade`,
    },
  },
  {
    id: 'cloud-run',
    source: TOOLHIVE,
    keys: '@google-cloud/cloud-run-mcp cloud-run-mcp mcp/cloud-run-mcp',
    tools: {
      private: 'list_services get_service get_service_log list_projects',
      exec: 'deploy_file_contents deploy_local_files deploy_local_folder deploy_container_image',
      write: 'create_project',
    },
  },
  {
    id: 'azure',
    source: TOOLHIVE,
    keys: '@azure/mcp azure-sdk/azure-mcp mcp/azure',
    tools: {
      'private write delete':
        'acr aks appconfig cosmos keyvault kusto monitor mysql postgres redis role search servicebus sql storage',
      private: 'group subscription quota resourcehealth',
      'untrusted private exec': 'extension_az extension_azd',
      none: 'bestpractices bicepschema documentation',
    },
  },
  {
    id: 'pulumi',
    source: DOCKER_PAGES,
    keys: '@pulumi/mcp-server mcp/pulumi',
    tools: {
      'private exec': 'pulumi-cli-preview pulumi-cli-up',
      private: 'pulumi-cli-stack-output',
      none: 'pulumi-registry-get-resource pulumi-registry-list-resources',
    },
  },
  {
    id: 'home-assistant',
    source: TOOLHIVE,
    keys: 'hass-mcp voska/hass-mcp',
    tools: {
      private:
        'get_version get_entity list_entities search_entities_tool domain_summary_tool list_automations get_history get_error_log',
      write: 'entity_action restart_ha',
      'send write': 'call_service_tool',
    },
  },
];
