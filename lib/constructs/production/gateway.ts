import { CfnOutput, Stack } from 'aws-cdk-lib';
import {
  type CfnStage,
  DomainName,
  EndpointType,
  type RestApi,
  SecurityPolicy,
} from 'aws-cdk-lib/aws-apigateway';
import { Certificate } from 'aws-cdk-lib/aws-certificatemanager';
import { CfnRecordSet } from 'aws-cdk-lib/aws-route53';
import { CfnWebACL, CfnWebACLAssociation } from 'aws-cdk-lib/aws-wafv2';
import type { Construct } from 'constructs';
import type { DomainSettings, ThrottleSettings } from './props';

// API Gateway refuses a burst above the account's, which in the smaller regions is this.
const MAX_DEFAULT_BURST = 1_250;
const WAF_WINDOW_SECONDS = 300;
// AWS's core rule set is left out: it blocks any body over 8 KB, and so statements and batches' rows.
const MANAGED_RULES = ['AWSManagedRulesAmazonIpReputationList', 'AWSManagedRulesKnownBadInputsRuleSet'];

export function stageOf({ deploymentStage }: RestApi): CfnStage {
  return deploymentStage.node.defaultChild as CfnStage;
}

/** A stage takes one setting for all its methods, so the throttle and the level of its log are set together. */
export function setStage(
  restApi: RestApi,
  { requestsPerSecond, burst }: ThrottleSettings,
  logs: boolean,
): void {
  stageOf(restApi).methodSettings = [
    {
      httpMethod: '*',
      resourcePath: '/*',
      throttlingRateLimit: requestsPerSecond,
      throttlingBurstLimit: burst ?? Math.min(2 * requestsPerSecond, MAX_DEFAULT_BURST),
      // A data trace would log each header and body: keys, names and account numbers.
      ...(logs && { loggingLevel: 'ERROR', dataTraceEnabled: false }),
    },
  ];
}

export function addDomain(scope: Construct, restApi: RestApi, settings: DomainSettings): void {
  const { name, certificateArn, hostedZoneId } = settings;
  const domain = new DomainName(scope, 'Domain', {
    domainName: name,
    certificate: Certificate.fromCertificateArn(scope, 'Certificate', certificateArn),
    endpointType: EndpointType.REGIONAL,
    securityPolicy: SecurityPolicy.TLS_1_2,
    mapping: restApi,
  });
  const { domainNameAliasDomainName: dnsName, domainNameAliasHostedZoneId: zoneOfTarget } = domain;
  new CfnOutput(scope, 'DomainTarget', { key: 'DomainTarget', value: dnsName });
  if (!hostedZoneId) return;
  const aliasTarget = { dnsName, hostedZoneId: zoneOfTarget };
  new CfnRecordSet(scope, 'DomainRecord', { hostedZoneId, name, type: 'A', aliasTarget });
}

export function addWebAcl(
  scope: Construct,
  restApi: RestApi,
  given: true | string,
  throttle: ThrottleSettings,
): void {
  new CfnWebACLAssociation(scope, 'WebAclAssociation', {
    resourceArn: restApi.deploymentStage.stageArn,
    webAclArn: given === true ? newWebAcl(scope, throttle).attrArn : given,
  });
}

function newWebAcl(scope: Construct, { requestsPerSecond }: ThrottleSettings): CfnWebACL {
  // A sampled request keeps its headers, and so its API key.
  const visibility = (name: string): CfnWebACL.VisibilityConfigProperty => ({
    metricName: `${Stack.of(scope).stackName}-${name}`,
    cloudWatchMetricsEnabled: true,
    sampledRequestsEnabled: false,
  });
  const managed = MANAGED_RULES.map((name) => ({
    name,
    overrideAction: { none: {} },
    statement: { managedRuleGroupStatement: { vendorName: 'AWS', name } },
  }));
  // One address may take half of the stage's throttle, and is then told what the throttle would tell it.
  const oneAddress = {
    name: 'OneAddress',
    action: { block: { customResponse: { responseCode: 429 } } },
    statement: {
      rateBasedStatement: { aggregateKeyType: 'IP', limit: (requestsPerSecond * WAF_WINDOW_SECONDS) / 2 },
    },
  };
  return new CfnWebACL(scope, 'WebAcl', {
    scope: 'REGIONAL',
    defaultAction: { allow: {} },
    visibilityConfig: visibility('WebAcl'),
    rules: [oneAddress, ...managed].map((rule, priority) => ({
      ...rule,
      priority,
      visibilityConfig: visibility(rule.name),
    })),
  });
}
