/**
 * An export leaves out `operation` at its default. These are the apps and resources whose default only reads, from the
 * node descriptions of n8n-nodes-base 2.41. `*` is every resource, and `_` is the default one. All others write.
 */
const READ_BY_DEFAULT = `
activeCampaign:list,ecommerceOrderProducts adalo:* affinity:list agileCrm:* airtable:* airtop:file,extraction
apiTemplateIo:account asana:user,project awsCognito:* awsIam:* awsS3:_,file azureCosmosDb:* azureStorage:*
bambooHr:companyReport bannerbear:template baserow:* beeminder:goal,user bitwarden:* bubble:* chargebee:_,invoice
circleCi:* clockify:user,workspace cockpit:_,collection,singleton coda:formula,control,view coinGecko:*
confluence:attachment,search,space contentful:* copper:customerSource,user cortex:job
currents:_,action,instance,project,run,specFile,test,testResult customerIo:campaign dataTable:table
databricks:files,unityCatalog,modelServing,vectorSearch dateTime:* demio:* dhl:* discord:member disqus:*
dropbox:search elasticsearch:_,document emelia:* freshservice:agentRole freshworksCrm:salesActivity,search ftp:*
gSuiteAdmin:device getResponse:* ghost:* git:* github:organization,repository,user gitlab:repository,user
gmail:label,thread goToWebinar:* gong:* googleAds:* googleAnalytics:* googleBooks:* googleBusinessProfile:review
googleChat:member,space googleCloudStorage:* googleDrive:fileFolder googleFirebaseCloudFirestore:*
googleSheets:_,sheet googleSlides:page grafana:user grist:* hackerNews:*
harvest:_,client,company,contact,estimate,expense,invoice,project,task,timeEntry helpScout:mailbox
homeAssistant:_,cameraProxy,config,event,history,log,service,state jenkins:build jinaAi:_,reader koBoToolbox:*
ldap:* lemlist:_,activity,campaign,enrich,team loneScale:company mailchimp:listGroup,campaign marketstack:*
matrix:event,roomMember messageBird:balance metabase:* microsoftDataverse:* microsoftEntra:*
microsoftExcel:_,workbook,worksheet microsoftExcelSharePoint:_,worksheet,table microsoftGraphSecurity:*
microsoftOneDrive:folder microsoftOutlook:calendar,contact,event,folderMessage microsoftSharePoint:_,item,list
microsoftTeams:chatMember microsoftToDo:* misp:galaxy,noticelist,object,warninglist mongoDb:_,document
n8n:_,execution,workflow n8nTrainingCustomerDatastore:* nasa:* netlify:_,deploy nocoDb:*
notion:dataSource,database,user npm:* odoo:* okta:* onfleet:* openThesaurus:* orbit:_,member oura:*
paddle:payment,plan,product,user pagerDuty:logEntry,user payPal:payoutItem perplexity:search postBin:request
profitWell:* quickbase:field,file,report quickbooks:* raindrop:* readWriteFile:* reddit:profile,subreddit,user
redis:* rocketchat:subscriptions s3:_,file salesforce:search,user securityScorecard:_,company,industry,report
sentryIo:*
serviceNow:_,businessService,configurationItems,department,dictionary,incident,tableRecord,user,userGroup,userRole
slack:user splunk:alert,report spotify:album,artist,track,library,myData storyblok:* strapi:*
stripe:_,balance,customerCard,charge,customer,source syncroMsp:* telegram:chat,file theHive:observable,case,task,log
trello:attachment,checklist,label twitter:user unleashedSoftware:* uptimeRobot:* venafiTlsProtectDatacenter:policy
webflow:* wekan:checklist,checklistItem wise:* youTube:_,channel,playlist,video,videoCategory zendesk:ticketField
`;

let resourcesByApp: Map<string, string[]> | undefined;

export function readsByDefault(app: string, resource: string, version: number): boolean {
  if (app === 'microsoftExcel' && version < 2) return false;
  resourcesByApp ??= new Map(
    READ_BY_DEFAULT.trim()
      .split(/\s/)
      .map((entry) => entry.split(/[:,]/))
      .map(([name = '', ...resources]) => [name, resources]),
  );
  return resourcesByApp.get(app)?.some((each) => each === '*' || each === (resource || '_')) ?? false;
}
