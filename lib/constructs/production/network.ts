import { CfnOutput, Fn } from 'aws-cdk-lib';
import { CfnEIP, GatewayVpcEndpointAwsService, SecurityGroup, SubnetType, Vpc } from 'aws-cdk-lib/aws-ec2';
import { Effect, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import type { NetworkSettings } from './props';
import { allOf } from './resources';

const INTERFACE_ACTIONS = [
  'ec2:CreateNetworkInterface',
  'ec2:DescribeNetworkInterfaces',
  'ec2:DescribeSubnets',
  'ec2:DeleteNetworkInterface',
  'ec2:AssignPrivateIpAddresses',
  'ec2:UnassignPrivateIpAddresses',
];

/** Puts each function under `service` in the VPC, and returns the rights that their roles then need. */
export function joinNetwork(
  scope: Construct,
  service: Construct,
  given: true | NetworkSettings,
): PolicyStatement[] {
  const { subnetIds, securityGroupIds } = given === true ? newNetwork(scope) : given;
  const routes = allOf(scope, Vpc).map((vpc) => vpc.internetConnectivityEstablished);
  for (const lambda of allOf(service, CfnFunction).filter(({ vpcConfig }) => !vpcConfig)) {
    lambda.vpcConfig = { subnetIds: [...subnetIds], securityGroupIds: [...securityGroupIds] };
    // A function that joined before its route was there could reach no partner.
    lambda.node.addDependency(...routes);
  }
  const interfaces = { actions: INTERFACE_ACTIONS, resources: ['*'] };
  return [
    new PolicyStatement(interfaces),
    // They are for Lambda itself. Only calls from a function's own code carry this key.
    new PolicyStatement({
      ...interfaces,
      effect: Effect.DENY,
      conditions: { Null: { 'lambda:SourceFunctionArn': 'false' } },
    }),
  ];
}

function newNetwork(scope: Construct): NetworkSettings {
  const vpc = new Vpc(scope, 'Vpc', {
    maxAzs: 2,
    subnetConfiguration: [
      { name: 'Egress', subnetType: SubnetType.PUBLIC, cidrMask: 24, mapPublicIpOnLaunch: false },
      { name: 'Functions', subnetType: SubnetType.PRIVATE_WITH_EGRESS, cidrMask: 20 },
    ],
    // They are free, and keep most of the traffic off the NAT gateways, which bill by the gigabyte.
    gatewayEndpoints: {
      DynamoDb: { service: GatewayVpcEndpointAwsService.DYNAMODB },
      S3: { service: GatewayVpcEndpointAwsService.S3 },
    },
    // Nothing uses the default group, and emptying it takes a function of the CDK's own.
    restrictDefaultSecurityGroup: false,
  });
  const group = new SecurityGroup(scope, 'Functions', { vpc, description: 'Outbound only' });
  const addresses = allOf(vpc, CfnEIP).map(({ ref }) => ref);
  new CfnOutput(scope, 'EgressAddresses', { key: 'EgressAddresses', value: Fn.join(',', addresses) });
  return {
    subnetIds: vpc.privateSubnets.map(({ subnetId }) => subnetId),
    securityGroupIds: [group.securityGroupId],
  };
}
