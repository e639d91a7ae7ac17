import type { Wording } from '../types.ts';

export const words: Record<string, Wording> = {
  shop: [
    ['Products', 'Shop all', 'Browse', 'SHOP'],
    ['Shop locations', 'Workshops', 'Gift cards'],
  ],
  orders: [
    ['My orders', 'Order history', 'Purchases'],
    ['Returns', 'Pre-orders', 'Offers'],
  ],
  cart: [
    ['Basket', 'Your cart', 'Bag', 'Shopping cart'],
    ['Wish list', 'Saved carts', 'Compare'],
  ],
  'sign in': [
    ['Log in', 'Sign In', 'Sign in to your account', 'Continue'],
    ['Sign up', 'Sign in with Google', 'Reset password'],
  ],
  'sign out': [
    ['Log out', 'Sign Out', 'Sign out of Kiln & Co'],
    ['Switch account', 'Sign out everywhere', 'Delete account'],
  ],
  email: [
    ['Email address', 'E-mail', 'Your email', 'Login'],
    ['Phone', 'Recovery email', 'Customer number'],
  ],
  password: [
    ['Your password', 'Passphrase', 'Account password'],
    ['One-time code', 'New password', 'Password hint'],
  ],
  'search products': [
    ['Search', 'Find a product', 'Search the shop'],
    ['Search orders', 'Search help articles', 'Maximum price'],
  ],
  'search mugs, bowls, vases…': [['What are you looking for?', 'Search pottery'], ['Order number']],
  'add to cart': [
    ['Add to basket', 'Add', 'Add To Cart', 'Put in my bag'],
    ['Add to wish list', 'Buy now', 'Notify me'],
  ],
  quantity: [
    ['Qty', 'Number of pieces', 'Amount', 'Item quantity'],
    ['Size', 'Glaze', 'Gift wrap'],
  ],
  remove: [
    ['Remove item', 'Delete', 'Take out', 'Remove from cart'],
    ['Save for later', 'Remove all', 'Duplicate'],
  ],
  'coupon code': [
    ['Promo code', 'Coupon', 'Discount code', 'Have a voucher?'],
    ['Gift card number', 'Postal code', 'Referral code'],
  ],
  apply: [
    ['Apply coupon', 'Redeem', 'Use code', 'APPLY'],
    ['Clear', 'Apply for credit', 'Check balance'],
  ],
  'check out': [
    ['Checkout', 'Proceed to checkout', 'Continue', 'Go to payment'],
    ['Check stock', 'Keep shopping', 'Request a quote'],
  ],
  'full name': [
    ['Name', 'Your full name', 'Recipient', 'Full Name'],
    ['Company name', 'Nickname', 'Name on card'],
  ],
  street: [
    ['Street address', 'Address', 'Address line 1', 'Street and number'],
    ['Apartment', 'Billing street', 'Delivery note'],
  ],
  city: [
    ['Town or city', 'Town', 'City / Town'],
    ['County', 'Postcode', 'State'],
  ],
  country: [
    ['Country or region', 'Ship to', 'Destination country'],
    ['Currency', 'County', 'Language'],
  ],
  'place order': [
    ['Place your order', 'Order now', 'Complete purchase', 'Pay', 'Place Order'],
    ['Save order as draft', 'Cancel order', 'Preview order'],
  ],
};
